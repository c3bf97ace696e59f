SELECT current_schema(), pg_backend_pid(), current_setting('transaction_read_only') = 'on'
