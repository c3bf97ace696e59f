SELECT {% for setting in settings %}current_setting({{ setting }}){% if not loop.last %}, {% endif %}{% endfor %}
