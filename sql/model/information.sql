-- counts -> information: the mutual information of each attribute's codes with the class, in bits.
SELECT attribute_id, sum(together / all_rows * ln(together * all_rows / with_code / in_class)) / ln({{ 2.0 }})
FROM (
    SELECT
        attribute_id,
        CAST({{ copies }} AS {{ DOUBLE }}) AS together,
        sum({{ copies }}) OVER (PARTITION BY attribute_id, code) AS with_code,
        sum({{ copies }}) OVER (PARTITION BY attribute_id, class_id) AS in_class,
        sum({{ copies }}) OVER (PARTITION BY attribute_id) AS all_rows
    FROM {{ ref("counts") }}
) AS margins
GROUP BY attribute_id
