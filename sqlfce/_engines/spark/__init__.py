"""Apache Spark, through the caller's session or Spark Connect."""
