"""The `context-hooks` command."""


def main() -> None:
    from context_hooks.cli.main import main as command

    command(prog_name="context-hooks")


if __name__ == "__main__":
    main()
