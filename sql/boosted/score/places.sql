-- codes -> places: where each attribute's answers stand in its lists. Codes that answer alike may share a place.
SELECT *
{%- for part in parts %},
{% set place %}c{{ part.attribute_id }} + 1{% endset %}
    {{ number_at(part.places, place) if part.places else place }} AS i{{ part.attribute_id }}
{%- endfor %}

FROM {{ table }}
{{ COMPUTED_ONCE }}
