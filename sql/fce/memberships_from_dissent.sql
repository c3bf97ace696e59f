-- tallies, dissent -> memberships: B = W o R without writing out R.
-- On an attribute where all of D' agrees with the query, r is just the class's share of D'. So b
-- starts as that share, and each disputed attribute swaps in its own t / s.
SELECT
    tallies.query_id, tallies.class_id,
    greatest(0, max(CAST(tallies.class_rows AS {{ DOUBLE }}) / totals.support) + coalesce({% filter trim %}
    {% set swap %}
        disputed.weight * (
            coalesce(CAST(tallies.class_rows - coalesce(dissent.differing, 0) AS {{ DOUBLE }}) / NULLIF(totals.support - disputed.differing, 0), 0)
            - CAST(tallies.class_rows AS {{ DOUBLE }}) / totals.support)
    {%- endset %}
    {{ stable_sum(swap) }}{% endfilter %}, 0)) AS membership,
    {{ attribute_count }} - max(tallies.distance) AS jdcn,
    max(totals.support) AS support
FROM tallies
JOIN (
    SELECT query_id, CAST(sum(class_rows) AS BIGINT) AS support FROM tallies GROUP BY query_id
) AS totals ON totals.query_id = tallies.query_id
LEFT JOIN (
    SELECT query_id, attribute_id, max(weight) AS weight, CAST(sum(differing) AS BIGINT) AS differing
    FROM dissent GROUP BY query_id, attribute_id
) AS disputed ON disputed.query_id = tallies.query_id
LEFT JOIN dissent
    ON dissent.query_id = tallies.query_id AND dissent.attribute_id = disputed.attribute_id
    AND dissent.class_id = tallies.class_id
GROUP BY tallies.query_id, tallies.class_id
