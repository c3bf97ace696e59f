CREATE MACRO {{ macro }}(sqlfce_source{% if max_evidence %}, max_evidence := {{ max_evidence }}{% endif %}) AS TABLE
{{ select }}
