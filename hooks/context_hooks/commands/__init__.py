"""The subcommands of `context-hooks`. Each has its flags, its work and its text in one place."""
