{# Bit planes. Attributes are grouped into words of up to 63; plane p of a word holds bit p of each
   of its attributes' codes. A word of one attribute holds the code itself. #}

{% macro planes(layout, table=none) %}
{% for plane in layout.planes %}{% if table %}{{ table | safe }}.{% endif %}{{ plane.name }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}

{% macro packed(plane) %}
{% if plane.level is none %}c{{ plane.attributes[0].id }}
{%- else %}{% call(a) joined(plane.attributes, "|") %}(((c{{ a.id }} >> {{ plane.level }}) & 1) << {{ a.bit }}){% endcall %}
{%- endif %}
{% endmacro %}

{% macro unpacked(layout, a) %}
{% set word = layout.words[a.word] %}
{% if word.is_single %}{{ word.planes[0].name }}
{%- else %}{% call(plane) joined(word.planes[:a.width], "|") %}((({{ plane.name }} >> {{ a.bit }}) & 1) << {{ plane.level }}){% endcall %}
{%- endif %}
{% endmacro %}

{# The attributes of one word on which rows q and p differ, a bit each. #}
{% macro mismatches(word, q="q", p="p") %}
{% if word.is_single %}CAST(CAST({{ q | safe }}.{{ word.planes[0].name }} <> {{ p | safe }}.{{ word.planes[0].name }} AS INTEGER) AS BIGINT)
{%- else %}{% call(plane) joined(word.planes, "|") %}{{ xor(q + "." + plane.name, p + "." + plane.name) }}{% endcall %}
{%- endif %}
{% endmacro %}

{% macro masks(layout) %}
{% for word in layout.words %}{{ mismatches(word) }} AS {{ word.mask }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}

{% macro mask_names(layout) %}
{% for word in layout.words %}{{ word.mask }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}

{# How many attributes q and p differ on: n minus the JDCN. #}
{% macro distance(layout) %}
{% if layout.words | length == 1 %}{{ bit_count(mismatches(layout.words[0])) }}
{%- else %}{% call(word) sum_over(layout.words) %}CAST({{ bit_count(mismatches(word)) }} AS SMALLINT){% endcall %}
{%- endif %}
{% endmacro %}
