{% from "encode/_columns.sql" import listed %}
{% from "encode/_fingerprint.sql" import fingerprint, portable_text %}
-- training -> shuffled: a key for each row that sorts the rows into a seeded random order.
-- It hashes the row's content, the seed, and the row's number among its duplicates; without that
-- number, duplicates would stay together and fall into one fold.
{% set numbers = attributes | rejectattr("is_text") | sort(attribute="name") %}
SELECT row_number, class_id, class_value, {{ by_code_point("md5(concat_ws('|', content, seed, occurrence))") }} AS shuffle_key
FROM (
    SELECT row_number, class_id, class_value, content, {{ seed }} AS seed,
        row_number() OVER (
            PARTITION BY content
            ORDER BY {% call(a) listed(numbers) %}v{{ a.id }} NULLS FIRST{% endcall %}{% if numbers %}, {% endif %}class_value, row_number
        ) AS occurrence
    FROM (
        SELECT *, {{ fingerprint(attributes) }}
            || {{ portable_text("class_value" | safe, class_is_text) }} AS content
        FROM {{ ref("training") }}
    ) AS digested
) AS counted
