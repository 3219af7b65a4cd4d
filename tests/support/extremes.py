"""Inputs that make a careless parser quadratic. The tests check their verdicts, the benchmark their time."""

from support.scratch import tracker

RUNS = {
    "letters": "a",
    "words": "never say ",
    "hangul": "제출 완료 ",
    "digits": "1",
    "dashes": "-",
    "at signs": "@",
    "imports": "@a.md ",
    "brackets": "[",
    "parentheses": "(",
    "open links": "[a](",
    "wiki links": "[[a|",
    "quotes": ">",
    "list marks": "- ",
    "bars": "|",
    "ticks": "` ``",
    "stars": "*a ",
    "tildes": "~~a",
    "underscores": "_",
    "spaces": " ",
    "comments": "<!--",
    "tags": "<a ",
    "paths": "a/.",
    "colons": "a:",
    "dates": "2026-01-01 ",
    "waivers": "<!-- context-hooks: allow due: x -->",
}


def long_run(name, size):
    """The run as a line of this size, and an eighth of it in front matter, a heading, a clause and cells."""
    run = RUNS[name] * (size // 8 // len(RUNS[name]))
    table = tracker(f"{run} | Submitted | {run} | ", f"Alder | {run} | 2026-09-15 | {run}")
    body = f"{run * 8}x\n\n# Contests {run}\n\n- 2026-04-11 violation: {run}\n\n{table}"
    return f"---\nstatus: {run}\n---\n{body}"


def many_rows(number):
    return tracker(
        *(f"Prize {n} | Submitted | 2026-09-{n % 28 + 1:02} | {'won' * (n > 0)}" for n in range(number))
    )


def many_waiting(number):
    return tracker(*(f"Prize {n} | Submitted | Sep {n % 28 + 1} | " for n in range(number)))


def many_sections(number):
    return "".join(
        f"## Contest {n}\n\n- Prize {n}: submitted\n- 2026-04-11 violation: never [go](a{n}.md)\n\n"
        for n in range(number)
    )
