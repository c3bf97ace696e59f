{% set purposes = {
    "attributes": "The columns that the model reads, and the place of each in the bit planes.",
    "categories": "The code of each category.",
    "classes": "The classes, in class order.",
    "counts": "The training rows of each class that have each code of each attribute.",
    "edges": "The lower edge of each bin after the first.",
    "members": "The pattern of each training row, for the evidence.",
    "model": "The header: the format, the method and its settings.",
    "patterns": "The distinct training rows as codes, and how often each occurs.",
    "trials": "The choices that training weighed.",
} %}
-- {{ purposes.get(part, "A table that the method learned.") | safe }}
CREATE TABLE {{ table }} (
{% for column, type in types.items() %}
    {{ column }} {{ type }}{% if not loop.last %},{% endif %}

{% endfor %}
)
