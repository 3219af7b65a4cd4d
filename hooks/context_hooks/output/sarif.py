"""Results as a SARIF 2.1.0 log."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from context_hooks import __version__
from context_hooks.base.findings import Finding
from context_hooks.base.rules import RULES
from context_hooks.base.text import printable
from context_hooks.engine.run import Result
from context_hooks.output.json_format import full_message

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def log(results: Sequence[Result], strict: bool) -> dict[str, Any]:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "defaultConfiguration": {"level": rule.severity},
        }
        for name, rule in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "context-hooks", "version": __version__, "rules": rules}},
        "results": [_result(finding, strict) for result in results for finding in result.findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, strict: bool) -> dict[str, Any]:
    text = full_message(finding) + (f"\nhelp: {finding.help}" if finding.help else "")
    # In a SARIF message, square brackets make a link.
    text = "\n".join(map(printable, text.split("\n"))).replace("[", "\\[").replace("]", "\\]")
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path))},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.level_with(strict),
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
