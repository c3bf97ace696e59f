CREATE FUNCTION {{ function }}(sqlfce_source STRING, sqlfce_result STRING{% if has_id %}, id STRING{% endif %}{% if max_evidence %}, max_evidence INT DEFAULT {{ max_evidence }}{% endif %})
RETURNS TABLE (step INT, statement STRING)
RETURN SELECT * FROM posexplode(array(
{% for pieces in statements %}
    concat({{ pieces }}){% if not loop.last %},{% endif %}

{% endfor %}
))
