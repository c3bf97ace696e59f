{% from "encode/_columns.sql" import each_attribute %}
-- cells, categories -> unseen: for each attribute with values that training never saw, its filled rows, the
-- rows with such a value, and the least and greatest of those values.
{% set kinds = [("text_value", attributes | selectattr("is_text") | list), ("number_value", attributes | rejectattr("is_text") | list)] %}
{% for column, group in kinds if group %}
{% set unseen %}CASE WHEN known.code IS NULL THEN cell_value END{% endset %}
{% set ends %}min({{ unseen }}), max({{ unseen }}){% endset %}
{% set no_ends %}{% set type = DOUBLE if group[0].is_text else TEXT %}CAST(NULL AS {{ type }}), CAST(NULL AS {{ type }}){% endset %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT seen.attribute_id, count(*), count({{ unseen }}),
    {%+ if group[0].is_text %}{{ ends }}, {{ no_ends }}{% else %}{{ no_ends }}, {{ ends }}{% endif %}

FROM (SELECT {{ each_attribute(group, "v", "cell_value") }} FROM {{ ref("cells") }}) AS seen
LEFT JOIN {{ ref("categories") }} AS known ON known.attribute_id = seen.attribute_id AND known.{{ column | safe }} = seen.cell_value
WHERE cell_value IS NOT NULL
GROUP BY seen.attribute_id
HAVING count({{ unseen }}) > 0
{% endfor %}
