"""What the scikit-learn estimators need: their input as a table, and a model as plain bytes."""
