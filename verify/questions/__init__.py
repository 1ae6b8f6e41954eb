"""The questions that users ask, each turned into jobs and answered with a result."""
