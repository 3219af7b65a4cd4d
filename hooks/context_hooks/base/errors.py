"""The one kind of failure that users are meant to see, and the limits past which input is refused."""

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_IMPORTS = 10_000
MAX_NESTING = 100
MAX_SETTINGS_CHARS = 1024 * 1024
MAX_JSON5_CHARS = 32 * 1024  # Its parser is slow.
MAX_YAML_CHARS = 256 * 1024
MAX_YAML_VALUES = 100_000  # With aliases expanded.


class InputError(Exception):
    """The run cannot go on. Each argument is one line that names a file and a cause."""

    def __str__(self) -> str:
        return "; ".join(self.args)


def describe(error: Exception) -> str:
    """The one line that tells a user why a run failed."""
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, InputError):
        return str(error)
    return f"internal error, please report it with CONTEXT_HOOKS_DEBUG=1 set: {error!r}"
