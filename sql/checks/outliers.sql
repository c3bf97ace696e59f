-- training -> outliers: the values and rows of an attribute that lie outside a range, and the extent of the rest.
SELECT count(DISTINCT outlier), count(outlier), min(usual), max(usual)
FROM (
    {% set x %}v{{ attribute.id }}{% endset %}
    SELECT CASE WHEN {{ x }} NOT BETWEEN {{ low }} AND {{ high }} THEN {{ x }} END AS outlier,
        CASE WHEN {{ x }} BETWEEN {{ low }} AND {{ high }} THEN {{ x }} END AS usual
    FROM {{ ref("training") }}
    WHERE abs({{ x }}) < {{ INFINITY }}
) AS split
