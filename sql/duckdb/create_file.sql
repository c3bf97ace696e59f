{# Files in this storage version open in every DuckDB from 1.4 on. #}
ATTACH {{ path }} AS created (STORAGE_VERSION 'v1.4.0')
