INSERT INTO {{ table }}
{{ select }}
