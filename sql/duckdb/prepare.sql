PREPARE {{ statement }} AS
{{ select }}
