SELECT {% for setting, value in settings.items() %}set_config({{ setting }}, {{ value }}, {{ is_local }}){% if not loop.last %}, {% endif %}{% endfor %}
