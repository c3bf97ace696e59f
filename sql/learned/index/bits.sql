-- positions, units -> bits: the bits of each code, such that two codes differ in as many bits as their
-- distance. `units` has a row for each point of x, of y and of half the mismatch. Position x sets the first x
-- bits of its axis; for a mismatch, each code sets bits that no other does.
SELECT
    p.attribute_id,
    p.code,
    u.first_bit + u.step + CASE WHEN u.part = 'mismatch' THEN u.length * p.code ELSE 0 END AS bit
FROM {{ ref("positions") }} AS p
JOIN {{ ref("units") }} AS u ON u.attribute_id = p.attribute_id
WHERE u.step < CASE u.part WHEN 'x' THEN p.x WHEN 'y' THEN p.y ELSE u.length END
