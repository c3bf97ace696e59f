-- beliefs -> of_bags: those of some bags, which are trained apart from the others.
SELECT * FROM {{ ref("beliefs") }} WHERE bag IN ({{ bags }})
