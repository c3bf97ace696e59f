-- points, subsets -> home_terms: the combined terms that are some row's home. No other term's certainty
-- can matter: all memberships in it are at most 1/2, so its certainty is at least that.
SELECT DISTINCT s.subset_id{% for word in keys.words %}, p.key{{ word }} & s.mask{{ word }} AS key{{ word }}{% endfor %}

FROM {{ ref("points") }} AS p
CROSS JOIN {{ ref("subsets") }} AS s
