-- patterns -> thinned: about one in `stride` of them, picked by a scrambling of the key.
{% set P, Q, R = 2147483647, 2147483629, 2147483587 %}{# the three largest primes below 2^31 #}
SELECT * FROM {{ ref("patterns") }}
WHERE ({% call(word) sum_over(keys.words) %}key{{ word }} % {{ P }} * (key{{ word }} % {{ Q }}) % {{ R }}{% endcall %}) % {{ stride }} = 0
