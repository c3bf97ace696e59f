SELECT error({{ message }}) AS row_number
