{% from "profile/_values.sql" import column, each_value, spellings, value %}
-- training, glanced -> tallies: the values of each categorical attribute, coded from 1 in ascending order, and
-- the rows of each text. A group of columns is read in one pass; a column alone is grouped before it is converted.
SELECT
    attribute_id,
    row_number() OVER (PARTITION BY attribute_id ORDER BY number_value, {{ by_code_point("text_value") }}) AS code,
    text_value,
    number_value,
    CAST(sum(row_count) AS BIGINT) AS row_count,
    bool_or(is_padded) AS is_padded
FROM (
    SELECT CAST(attribute_id AS INTEGER) AS attribute_id, CAST(NULL AS {{ TEXT }}) AS text_value, number_value,
        0 AS row_count, FALSE AS is_padded
    FROM {{ ref("glanced") }}
{% for group in groups %}
    {% set a = group[0] %}
    UNION ALL
    SELECT attribute_id, {% if a.is_text %}cell_value, NULL{% else %}NULL, cell_value + 0{% endif %}, row_count, is_padded
    FROM (
    {% if group | length > 1 %}
        SELECT 1 AS row_count, FALSE AS is_padded,
            {{ each_value(stored, group) }}
        FROM {{ ref("training") }} AS source
    {% else %}
        {% set is_plain_text = stored and stored[a.id].is_plain_text %}
        SELECT sqlfce_row AS row_count, {% if is_plain_text %}{{ value(stored, a) }} <> {{ column(stored, a) }}{% else %}FALSE{% endif %} AS is_padded,
            {{ each_value(stored, group) }}
        FROM {{ spellings(ref("training"), column(stored, a), is_plain_text) }} AS source
    {% endif %}
    ) AS cells
{% endfor %}
) AS seen
WHERE text_value IS NOT NULL OR number_value IS NOT NULL
GROUP BY attribute_id, text_value, number_value
