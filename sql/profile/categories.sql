{% from "encode/_columns.sql" import each_attribute %}
-- training -> categories: the values of each categorical attribute, coded from 1 in ascending order.
SELECT
    attribute_id,
    row_number() OVER (PARTITION BY attribute_id ORDER BY number_value, {{ by_code_point("text_value") }}) AS code,
    text_value,
    number_value
FROM (
    SELECT CAST(NULL AS INTEGER) AS attribute_id, CAST(NULL AS {{ TEXT }}) AS text_value, CAST(NULL AS {{ DOUBLE }}) AS number_value
{% if texts %}
    UNION ALL
    SELECT DISTINCT attribute_id, text_value, CAST(NULL AS {{ DOUBLE }})
    FROM (SELECT {{ each_attribute(texts, "v", "text_value") }} FROM {{ ref("training") }}) AS texts
{% endif %}
{% if numbers %}
    UNION ALL
    SELECT DISTINCT attribute_id, CAST(NULL AS {{ TEXT }}), number_value + 0
    FROM (SELECT {{ each_attribute(numbers, "v", "number_value") }} FROM {{ ref("training") }}) AS numbers
{% endif %}
) AS seen
WHERE text_value IS NOT NULL OR number_value IS NOT NULL
