"""Files where they are kept: on a disk or an object store, loose or as a Delta or Iceberg table."""
