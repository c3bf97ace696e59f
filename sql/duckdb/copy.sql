{% if format == "json" %}
{# DuckDB would write NaN and Infinity bare, which is not JSON. The pattern steps over strings to each of
   them, or to the end of the line, and writes null there; the last null is cut off again. #}
COPY (
SELECT CASE WHEN contains(line, 'NaN') OR contains(line, 'Infinity')
    THEN regexp_replace(line, '((?:"(?:[^"\\]|\\.)*"|-?[^"NI-])*)(?:NaN|-?Infinity|$)', '\1null', 'g')[:-5]
    ELSE line END
FROM (SELECT CAST(to_json(sqlfce_line) AS TEXT) AS line FROM (
{{ select }}
) AS sqlfce_line)
) TO {{ path }} (FORMAT csv, USE_TMP_FILE false, HEADER false, QUOTE '', ESCAPE '', DELIMITER {{ "\x01" }})
{% else %}
COPY (
{{ select }}
) TO {{ path }} (FORMAT {{ format }}, USE_TMP_FILE false{% if format == "csv" %}, HEADER{% endif %})
{% endif %}
