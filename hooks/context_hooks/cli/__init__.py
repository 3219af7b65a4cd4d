"""The command line: the flags, the one error boundary, and the repeat of an unaffected run."""
