CREATE INDEX ON {{ table }} ({{ columns }})
