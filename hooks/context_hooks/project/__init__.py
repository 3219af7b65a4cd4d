"""One run's files and config, and the questions about them that several checks share."""
