"""Models as plain, versioned tables."""
