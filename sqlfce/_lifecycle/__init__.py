"""A model in service: training it again, changing its rows, and adding its answers to a table."""
