"""Shell-style globs over paths: `*` stays in one folder, `**` crosses folders, `{a,b}` is a choice."""

import re
from collections.abc import Callable
from unicodedata import normalize

from context_hooks.base.errors import InputError
from context_hooks.base.text import clip


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def fixed_folder(pattern: str) -> str:
    """The folder that every match lies under."""
    return re.split(r"[*?\[{]", pattern, maxsplit=1)[0].rpartition("/")[0]


def matcher(pattern: str) -> Callable[[str], bool]:
    """A test of whether a path matches the pattern, in any Unicode normal form."""
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

    # Our syntax has no escapes and no `[^a]`, `{a}` is a choice of one, and `a/**` matches `a` too.
    translated = re.sub(r"\\|(?<=\[)\^", r"\\\g<0>", normalize("NFC", pattern))
    translated = re.sub(r"/\*\*$", "{,/**}", re.sub(r"\{([^{},]*)\}", r"\1", translated))
    try:
        compiled = glob.compile(translated, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX)
    except PatternLimitException:
        raise InputError(f"{clip(pattern)}: its braces make more than 1,000 patterns") from None
    return lambda path: compiled.match(normalize("NFC", path))
