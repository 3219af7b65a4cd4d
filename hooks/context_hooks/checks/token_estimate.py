"""The `tokens-estimated` finding, which two checks share."""

from context_hooks.base.findings import Finding


def estimated_warning(path: str) -> Finding:
    message = "a token limit was judged on an estimate, because the vocabulary is not on this machine"
    advice = "run once with a network, or set tokens.vocabulary; a limit in KB needs neither"
    return Finding("tokens-estimated", path, 1, message, advice)
