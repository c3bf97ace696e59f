-- places -> words: all of a row's granule numbers, side by side in a few integers.
-- An attribute's code settles its answers to all the conditions on it, so those bits are looked up together.
SELECT *
{%- for word in words %},
    {% call(bits) joined(word, "|") %}{{ number_at(bits.numbers, "i" ~ bits.part_id) }}{% endcall %} AS w{{ loop.index }}
{%- endfor %}

FROM {{ places }}
{{ COMPUTED_ONCE }}
