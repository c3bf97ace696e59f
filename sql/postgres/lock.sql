SELECT pg_advisory_xact_lock({{ lock_class }}, hashtext({{ name }}))
