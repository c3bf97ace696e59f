-- patterns -> about one in `stride` of them, picked by a scrambling of the key.
SELECT * FROM {{ ref("patterns") }}
WHERE ({% call(word) sum_over(keys.words) %}key{{ word }} % 2147483647 * (key{{ word }} % 2147483629) % 2147483587{% endcall %}) % {{ stride }} = 0
