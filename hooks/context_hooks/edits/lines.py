"""Takes lines out of one text and adds them to another, keeping each file's BOM and line ends."""

from collections.abc import Collection, Mapping, Sequence

from context_hooks.base.text import BOM, bom_of, split_lines
from context_hooks.markdown.document import Document


def newline(text: str) -> str:
    first, found, _ = text.partition("\n")
    if found:
        return "\r\n" if first.endswith("\r") else "\n"
    return "\r" if "\r" in text else "\n"


def rewritten(
    document: Document,
    removed: Collection[int],
    added: Mapping[int, Sequence[str]],
    changed: Mapping[int, str],
) -> str:
    """The edited text. `added` lines go before the line of their number, which may be one past the last."""
    end = newline(document.text)
    kept: list[str] = []
    gap = False
    for number, raw in enumerate([*document.raw, ""], 1):
        if added.get(number):
            if kept and not kept[-1].endswith(("\n", "\r")):
                kept[-1] += end
            kept += [line + end for line in added[number]]
        # Blank lines on both sides of a removed entry would pile up, and they count against a cap.
        if number in removed or (gap and not raw.strip() and kept and not kept[-1].strip()):
            gap = True
            continue
        gap = False
        kept.append(changed[number] + raw[len(document.lines[number - 1]) :] if number in changed else raw)
    return bom_of(document.text) + "".join(kept)


def appended(text: str, lines: Sequence[str], like: str, separator: str = "") -> str:
    """The text, a separating line, and the new lines. An empty text takes its line ends from `like`."""
    bare = text.removeprefix(BOM)
    end = newline(text if "\n" in text else like)
    if bare and not bare.endswith(end[-1]):
        text += end
    if bare and split_lines(bare)[-1].strip() != separator:
        lines = [separator, *lines]
    return text + "".join(line + end for line in lines)


def trimmed(lines: Sequence[str]) -> list[str]:
    """The lines without the blank ones at their end."""
    last = max((index for index, line in enumerate(lines) if line.strip()), default=-1)
    return list(lines[: last + 1])
