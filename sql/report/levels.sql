-- margins -> levels: the rows, and with labels the right ones, at each highest JDCN and each tenth of the
-- margin.
SELECT jdcn, tenth, count(*), {% if labelled %}count(CASE WHEN winner = class_id THEN 1 END){% else %}0{% endif %}

FROM (SELECT *, CAST(least(floor(margin * 10), 9) AS INTEGER) AS tenth FROM {{ ref("margins") }}) AS banded
GROUP BY jdcn, tenth
