-- weights -> importance: how far each attribute moves a voter's strength, in nats.
SELECT attribute_id, influence
FROM {{ ref("weights") }}
