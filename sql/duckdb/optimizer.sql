PRAGMA {% if is_on %}enable{% else %}disable{% endif %}_optimizer
