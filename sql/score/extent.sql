-- encoded -> extent: how many rows there are, and their first and last number.
SELECT count(*), coalesce(min(row_number), 0), coalesce(max(row_number), 0) FROM {{ ref("encoded") }}
