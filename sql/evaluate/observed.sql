-- lookups -> observed: how many rows have each code of each attribute.
-- Missing is 0, an unseen category -1, and a number outside the training range -2.
{% set codes %}
{% for a in attributes %}
        {% if a.is_numeric and a.minimum is not none %}CASE WHEN v{{ a.id }} NOT BETWEEN {{ a.minimum }} AND {{ a.maximum }} THEN -2 ELSE c{{ a.id }} END
        {%- else %}CAST(c{{ a.id }} AS INTEGER){% endif %}{% if not loop.last %},{% endif %}

{% endfor %}
{% endset %}
SELECT attribute_id, code, count(*) AS row_count
FROM (SELECT {{ unpivot(attributes | map(attribute="id") | list, codes, "attribute_id", "code") }} FROM {{ ref("lookups") }}) AS cells
GROUP BY attribute_id, code
