"""PostgreSQL 15 or later, with no extension and no superuser."""
