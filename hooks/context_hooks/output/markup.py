"""HTML in which every string is text unless it was built here."""

from collections.abc import Iterable
from html import escape

from context_hooks.base.text import printable


class Markup(str):
    """A string that is HTML already."""


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """`name` may end in classes, as in `p.note`. A child is text, markup, None, or an iterable of them."""
    name, *classes = name.split(".")
    attributes |= {"class": " ".join(classes)} if classes else {}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(printable(str(value)))}"' for key, value in attributes.items()
    )
    return Markup(f"<{name}{written}>{''.join(map(_child, children))}</{name}>")


def _child(child: object) -> str:
    if isinstance(child, Markup):
        return child
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_child, child))
    return "" if child is None else escape(printable(str(child)))
