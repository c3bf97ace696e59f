{% from "encode/_cell.sql" import amount, as_text, missing_words %}
-- The user's rows -> amounts: for each given column of text, whether its cells are all amounts of one unit, or
-- NULL if all are missing. Runs on every engine.
SELECT
{% for column in columns %}
    {% set text = as_text(column) %}
    {% set unit %}CASE WHEN lower({{ text }}) IN ({{ missing_words() }}) THEN NULL WHEN {{ amount(text) }} IS NULL THEN 0
        ELSE ascii(translate({{ text }}, '0123456789,.- ', '')) END{% endset %}
    min({{ unit }}) = max({{ unit }}) AND max({{ unit }}) > 0{% if not loop.last %},{% endif %}

{% endfor %}
FROM (SELECT * FROM {{ table }}{% if limit %} LIMIT {{ limit }}{% endif %}) AS source
