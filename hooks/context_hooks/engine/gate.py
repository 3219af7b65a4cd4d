"""Decides which findings make a run fail."""

from typing import NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.config import Block


class Gate(NamedTuple):
    block: Block = Block.ALWAYS
    strict: bool = False
    """Whether a warning counts as an error."""

    def level(self, finding: Finding) -> Severity:
        return Severity.ERROR if self.strict and finding.severity == Severity.WARNING else finding.severity

    def blocks(self, finding: Finding) -> bool:
        if self.level(finding) != Severity.ERROR or self.block == Block.NEVER:
            return False
        # A date comes due without any change, so no commit would ever be the one that made it worse.
        return self.block == Block.ALWAYS or finding.new is not False or finding.rule == "due"

    def with_way_out(self, finding: Finding) -> Finding:
        """A finding whose help names `block: worse`, if that would let this change pass."""
        if not self.blocks(finding) or self._replace(block=Block.WORSE).blocks(finding):
            return finding
        # As a comment, it leaves a suggested command ready to run.
        hint = "# or put `block: worse` in the config, so that only a change that adds to an error is blocked"
        return finding._replace(help=f"{finding.help}  {hint}".strip())
