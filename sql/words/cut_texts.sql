-- cells -> cut_texts: the part of each text that is read.
SELECT row_number{% for id in ids %}, substr(v{{ id }}, 1, {{ longest_text }}) AS text{{ id }}{% endfor %}

FROM {{ ref("cells") }}
