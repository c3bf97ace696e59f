-- The user's own SELECT -> selected: its rows.
SELECT * FROM ({{ select }}) AS given
