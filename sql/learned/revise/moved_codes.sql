-- old_signatures, signatures -> moved_codes: how many codes have other bits than they had.
SELECT count(*) FROM (SELECT * FROM {{ ref("old_signatures") }} EXCEPT SELECT * FROM {{ ref("signatures") }}) AS moved
