"""The command line. Each command is the Python method of the same name, with the same options."""
