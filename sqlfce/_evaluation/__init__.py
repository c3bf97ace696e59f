"""How good a model is, how methods compare, and how far new rows have drifted."""
