-- The answers -> versioned: the same, with the version of the model that gave them.
SELECT *, {{ version }} AS {{ name(column) }} FROM {{ answers }}
