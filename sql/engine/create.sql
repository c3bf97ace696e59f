CREATE {{ kind }} {{ table }} AS
{{ select }}
