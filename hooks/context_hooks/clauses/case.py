"""The record of one dated case. It stands alone so that a cached run need not import the detector."""

from typing import NamedTuple

from context_hooks.base.text import Span


class Case(NamedTuple):
    span: Span
    day: str
    """As YYYY-MM-DD, or as written when it has no year."""
    text: str
    is_violation: bool
    """Whether its author labelled it as a violation or a mistake."""
