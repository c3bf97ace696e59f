{% from "report/_sample.sql" import scattered %}
-- coded_rows -> queries: a sample of the distinct rows of the data, or of the training patterns.
SELECT {% if key != "query_id" %}{{ name(key) }} AS query_id, {% endif %}*
FROM {{ ref("coded_rows") }}
ORDER BY {{ scattered(key) }}, {{ name(key) }}
LIMIT {{ size }}
