"""What a column or a key holds."""

import re
from collections.abc import Mapping, Sequence

from context_hooks.languages import Groups
from context_hooks.languages.lexicon import Lexicon, normal

DATE_ROLES = ("date", "common_date")
SENT_ROLES = ("sent", "maybe_sent")
TELLING_ROLES = {"status", "result", *DATE_ROLES, *SENT_ROLES}
COLUMN_ROLES = ("name", "status", "date", "result", "sent", "deadline")
"""The roles that the config or a mark may give to a column."""

_LONGEST_LABEL = 60
_BY_RANK = ("other", *DATE_ROLES, "deadline", "status", *SENT_ROLES, "result", "rank", "name")


class Headers:
    def __init__(self, words: Groups, nouns: Sequence[str], own: Mapping[str, Sequence[str]]) -> None:
        self._own = {normal(label): role for role, labels in own.items() for label in labels}
        roles = {kind: phrases for kind, phrases in words.items() if kind not in ("filler", "note")}
        self._lexicon = Lexicon({"filler": [*words["filler"], *nouns]}, roles)

    def role(self, label: str) -> str:
        """What a column with this label holds. A role that ends in `?` is a guess from part of the label."""
        if len(label) > _LONGEST_LABEL:
            return ""
        label = normal(label)
        if label in self._own:
            return self._own[label]
        main = re.sub(r"\([^()]*\)", "", label)
        hits = [hit for hit in self._lexicon.scan(main if main.strip() else label) if hit.is_word]
        kinds = {hit.kind for hit in hits}
        role = next((role for role in _BY_RANK if role in kinds), "")
        timed = "when" in self._lexicon.kinds(label)
        if "result" in kinds and timed and role in ("result", "deadline"):
            role = "common_date"
        elif timed and role in ("name", "status"):
            return ""
        if "" in kinds:
            role = "common_date" if role == "result" else role  # Its cells will tell.
            return f"{role}?" if role in (*DATE_ROLES, "status", "name", "deadline") else ""
        return role
