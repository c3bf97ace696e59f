-- keyed -> key_count: how many different values there are, and how many rows have none.
SELECT count(DISTINCT split_key), count(*) - count(split_key) FROM {{ ref("keyed") }}
