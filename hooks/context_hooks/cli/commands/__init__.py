"""The subcommands of `context-hooks`, one module each."""
