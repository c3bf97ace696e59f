"""Fitting a model by any method, on all the rows or fold by fold."""
