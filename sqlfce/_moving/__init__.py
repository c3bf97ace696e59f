"""Models on their way to another database: as a script, or directly."""
