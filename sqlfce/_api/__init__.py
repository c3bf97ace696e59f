"""The public objects. Each verb checks its options here and hands the work on."""
