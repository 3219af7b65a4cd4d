"""The facts that a rewrite must keep: dates, code, paths, links, figures, names and chosen terms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from context_hooks.base.text import fold_case
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups
from context_hooks.languages.lexicon import is_cjk
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document

_PATH = r"(?<![\w./~-])(?:[\w.~-]*+(?:/[\w.-]*+)++|[\w-]{2,}+(?:\.[\w-]++)++)"
_FIGURE = r"(?<![A-Za-z\d.,])[$€£₩¥]?\d+(?:[.,:]\d+)*+(?:%| ?(?:[kmgt]i?b|ms|px)\b)?"
_NAME = r"(?<![A-Za-z\d])(?:[A-Z]|[a-z]+[A-Z_])[A-Za-z\d_]+"


class Fact(NamedTuple):
    kind: str
    text: str
    line: int

    @property
    def key(self) -> str:
        """The fact's text in a form that is equal for two spellings of it."""
        text = " ".join(fold_case(self.text).split())
        if self.kind == "figure":
            return re.sub("[, ]", "", text)
        return re.sub(r"^(?:\.\.?/)+", "", unquote(text)) if self.kind in ("path", "link") else text


def occurrences(term: str, folded: str) -> int:
    """How often a term stands as a whole word in folded text, however the lines are wrapped."""
    words = fold_case(term).split()
    pattern = r"\s+".join(map(re.escape, words))
    if words[0][0].isalnum() and not is_cjk(words[0][0]):
        pattern = f"(?<![a-z0-9]){pattern}"
    if words[-1][-1].isalnum() and not is_cjk(words[-1][-1]):
        pattern = f"{pattern}(?![a-z0-9])"
    return len(re.findall(pattern, folded))


class Facts:
    """The facts of one text, and how often each stands in it."""

    def __init__(self, text: str, grammar: Grammar, words: Groups, keep: Sequence[str]) -> None:
        """`words` are the phrases of rules, and `keep` the terms that the user wants kept."""
        self._folded, self._grammar = fold_case(text), grammar
        lower_case = re.findall(r"(?<![\w./-])[a-z]+\b(?![./-]\w)", text)
        self._common = {
            *lower_case,
            *(word for group in words.values() for word in group),
        }
        """Words that are no names, even with a capital."""
        document = Document(text)
        found = [
            Fact("link", link.target, link.line) for link in document.links if not link.target.startswith("#")
        ]
        for number, line in enumerate(document.lines, 1):
            if number not in document.code_lines:
                found += self._of_line(line, number)
            elif re.search(r"\w", line) and not line.lstrip("> ").startswith(("```", "~~~")):
                found.append(Fact("code", line.strip("> \t"), number))
        for term in keep:
            if occurrences(term, self._folded):
                start = self._folded.find(fold_case(term).split()[0])
                found.append(Fact("term", term, self._folded.count("\n", 0, start) + 1))
        self.all = sorted(found, key=lambda fact: fact.line)
        self._counts = Counter(fact.key for fact in found)

    def count(self, fact: Fact) -> int:
        """How often a fact stands here. A date or a figure must still be one; others may take any form."""
        if fact.kind in ("date", "figure") and self._counts[fact.key]:
            return self._counts[fact.key]
        if fact.kind == "figure":
            return len(re.findall(rf"(?<![\d.,/-]){re.escape(fact.key)}(?![\d/]|[.,-]\d)", self._folded))
        if fact.kind == "path":
            whole = rf"(?<![a-z0-9_-]){re.escape(fact.key)}(?![a-z0-9_-]|[./][a-z0-9])"
            return len(re.findall(whole, self._folded)) or self._counts[fact.key]
        return occurrences(fact.key, self._folded) if fact.key else 1

    def has(self, fact: Fact) -> bool:
        return fact.key in self._counts or self.count(fact) > 0

    def _of_line(self, line: str, number: int) -> Iterator[Fact]:
        is_heading = line.startswith("#")
        spans = (line[start:end].strip("` ") for start, end in inline.code_spans(line))
        yield from (
            Fact("code", code, number)
            for code in spans
            if code and not re.fullmatch(r"\d{4}-\d\d-\d\d", code)
        )
        line = re.sub(r"`(\d{4}-\d\d-\d\d)`", r"\1", line)
        line = inline.without_comments(inline.without(line, inline.code_spans(line), " x "))
        line = re.sub(
            rf"^[\s>#]*(?:{inline.LIST_MARKER})?(?:{inline.CHECKBOX})?", "", re.sub(inline.LINK, r"\1", line)
        )
        yield from (Fact("link", url.rstrip(".,;:"), number) for url in re.findall(inline.URL, line))
        yield from (Fact("link", page, number) for page in re.findall(r"\[\[([^\[\]|#]+)", line))
        line = re.sub(inline.URL, " x ", line)
        for path in re.findall(_PATH, line, re.ASCII):
            if _is_path(path := path.rstrip(".")):
                yield Fact("path", path, number)
                line = line.replace(path, " x ", 1) if len(line) < 10_000 else line
        folded = fold_case(line)
        days = (
            [day for day in days_in(self._grammar, folded) if not day.loose] if re.search(r"\d", line) else []
        )
        yield from (Fact("date", day.text, number) for day in days)
        rest = inline.without(folded, ((day.start, day.end) for day in days), " ")
        yield from (Fact("figure", figure, number) for figure in re.findall(_FIGURE, rest))
        words = set(re.findall(r"\w+", rest, re.ASCII))
        label = re.match(r"\s*(?:\*\*[^*]{1,60}(?::\*\*|\*\*\s*(?::|$))|(?:[A-Z]\w* ){1,3}[A-Z]\w*:)", line)
        label_end = label.end() if label else 0  # A label such as "Root Causes:" has capitals, and no names.
        for name in re.finditer(_NAME, line):
            lead = line[max(name.start() - 8, 0) : name.start()].rstrip(" *_\"'([“")
            opens = (
                is_heading
                or name.end() <= label_end
                or not lead
                or not (lead[-1].isalnum() or lead[-1] == ",")
            )
            odd_case = not name[0].istitle() and not name[0].isupper()
            if name[0].lower() in words and name[0].lower() not in self._common and (odd_case or not opens):
                yield Fact("name", name[0], number)


def _is_path(text: str) -> bool:
    """Whether some text with slashes or dots is a path, as "a/b/c", "3/4" and "1.5" are not."""
    has_ending = re.search(r"[^./]\.[A-Za-z][A-Za-z\d]{0,7}$", text)
    rooted = re.match(r"[~.]*/[\w.]", text) or text.endswith("/") or text.startswith(".")
    return bool(re.search("[A-Za-z]", text) and (has_ending or (rooted and "/" in text)))
