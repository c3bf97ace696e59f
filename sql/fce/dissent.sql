-- nearest, attributes -> dissent: the rows of D' in each class that differ on an attribute.
-- D' differs from its query on few attributes, so this is far smaller than R.
SELECT nearest.query_id, a.attribute_id, nearest.class_id, max(a.weight) AS weight, CAST(sum(nearest.row_count) AS BIGINT) AS differing
FROM nearest
JOIN (
    SELECT attribute_id, weight
{%- for word in layout.words %},
        CASE WHEN word = {{ word.id }} THEN CAST(1 AS BIGINT) << CAST(bit_place AS INTEGER) ELSE 0 END AS {{ word.mask }}
{%- endfor %}

    FROM attributes
) AS a ON {% call(word) joined(layout.words, "|") %}(nearest.{{ word.mask }} & a.{{ word.mask }}){% endcall %} <> 0
WHERE nearest.distance > 0
GROUP BY nearest.query_id, a.attribute_id, nearest.class_id
