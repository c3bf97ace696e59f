{% from "boosted/fit/_granule.sql" import granule %}
-- sample -> placed: each row's granule in this round's granulation of every bag, a byte for each bag.
SELECT row_id, {% call(bag) sum_over(splits) %}CAST({{ granule(splits[bag]) }} AS BIGINT) * {{ 256 ** bag }}{% endcall %} AS granules
FROM {{ ref("sample") }}
