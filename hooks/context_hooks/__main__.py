from context_hooks.cli.commands import main

main(prog_name="context-hooks")
