"""The command line: flags, the one error boundary, exit statuses and the subcommands."""
