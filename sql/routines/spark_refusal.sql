SELECT raise_error({{ message }})
