-- The user's rows -> kept: those for which the condition holds. Runs on every engine. NaN is missing to it,
-- where engines would take it for the greatest number.
SELECT * FROM (
    SELECT {% for column in columns %}{{ without_nan(name(column.name)) if column in floats else name(column.name) }} AS {{ name(column.name) }}{% if not loop.last %}, {% endif %}{% endfor %}

    FROM {{ table }}
) AS given
{# In a CASE, the test is not handed down to Arrow, which cannot apply it to every type. #}
WHERE CASE WHEN ({{ condition }}) THEN 1 ELSE 0 END = 1
