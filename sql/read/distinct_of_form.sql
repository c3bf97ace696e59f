-- In: forms of one column. Out: how many different cells are in one of the given forms.
SELECT count(DISTINCT cell) FROM {{ ref("forms") }} WHERE form IN ({{ forms }})
