-- weighed -> total_weight: that of the whole sample.
SELECT sum(weight) FROM {{ ref("weighed") }}
