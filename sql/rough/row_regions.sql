{% from "rough/_keys.sql" import same_key %}
-- source, keyed, granule_regions, classes -> row_regions: the user's rows in their order, each with its granule and
-- region. A row without a class is in no granule.
SELECT
{% for column in columns %}
    source.{{ name(column.name) }},
{% endfor %}
    CAST(g.granule AS BIGINT) AS {{ name(prefix + "granule") }},
    g.granule_size AS {{ name(prefix + "granule_size") }},
    CASE WHEN g.lower_class_id IS NOT NULL THEN 'positive' WHEN g.granule IS NOT NULL THEN 'boundary' END AS {{ name(prefix + "region") }},
    classes.label AS {{ name(prefix + "lower_class") }},
    g.upper_classes AS {{ name(prefix + "upper_classes") }}
FROM {{ ref("source") }}
LEFT JOIN {{ ref("keyed") }} ON keyed.row_number = source.sqlfce_row
LEFT JOIN {{ ref("granule_regions") }} AS g ON {{ same_key(keys, "g", "keyed") }}
LEFT JOIN {{ ref("classes") }} ON classes.class_id = g.lower_class_id
ORDER BY source.sqlfce_row
