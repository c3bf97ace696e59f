CAST({{ text }} AS {{ type }})
