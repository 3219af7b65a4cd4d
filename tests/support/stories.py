"""Lays the fixture stories out at their full size."""

import random
import re
from datetime import date, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
TODAY = "2026-12-25"

TOPICS = [
    "Paperwork",
    "Studio",
    "Teaching",
    "Travel",
    "Printing",
    "Supplies",
    "Archive",
    "Newsletter",
    "Market",
    "Library",
    "Household",
]
THINGS = [
    "sketch scan",
    "colour proof",
    "class handout",
    "price list",
    "market banner",
    "reference photo",
    "contract copy",
    "brush order",
    "train ticket",
    "library loan",
    "mailing list",
    "frame quote",
    "ink sample",
    "student portfolio",
    "gallery label",
    "packing slip",
]
SORTS = [
    "newest",
    "unsigned",
    "borrowed",
    "spare",
    "oversized",
    "seasonal",
    "rough",
    "approved",
    "damaged",
    "bilingual",
    "weekly",
    "donated",
]
PLACES = [
    "in the flat drawer",
    "on the hallway shelf",
    "under the client's name",
    "beside the scanner",
    "in the blue binder",
    "on the studio laptop",
    "with the tax papers",
    "in the school locker",
    "behind the drying rack",
    "in the travel bag",
]
REASONS = [
    "the owner looks there first",
    "the light is better",
    "it gets asked for often",
    "damp cannot reach it",
    "the accountant expects that",
    "students borrow from there",
    "it is sorted by season",
    "the courier collects nearby",
]
PARTS = [
    "bed editor",
    "frost alert",
    "seed search",
    "harvest chart",
    "print view",
    "sign-in page",
    "crop rotation",
    "photo upload",
]
CHANGES = [
    "keyboard support",
    "an empty state",
    "a slow query",
    "offline caching",
    "a rounding slip",
    "clearer labels",
    "paging",
]


def note(rng):
    def sentence():
        thing = f"{rng.choice(SORTS)} {rng.choice(THINGS)}"
        return f"The {thing} goes {rng.choice(PLACES)}, since {rng.choice(REASONS)}."

    return f"- {sentence()} {sentence()}\n"


def notes(rng):
    for number in range(1, 10**9):
        yield (
            f"\n## {rng.choice(TOPICS)}, {rng.choice(SORTS)}\n\n{note(rng)}"
            if number % 16 == 0
            else note(rng)
        )


def log(rng):
    for number in range(10**9):
        work = [f"{rng.choice(CHANGES)} in the {rng.choice(PARTS)}" for _ in range(4)]
        day = date(2026, 1, 7) + timedelta(2 * number)
        yield (
            f"- {day} Done: merged {work[0]}, with {work[1]}. The review also covered {work[2]} and"
            f" {work[3]}.\n"
        )


def filled(text, seed):
    found = re.search(r"<!-- filler: (\w+) ([\d.]+)KB -->\n", text)
    if not found:
        return text
    room = round(float(found[2]) * 1024) - len(text.encode()) + len(found[0])
    filler = ""
    for entry in {"notes": notes, "log": log}[found[1]](random.Random(seed)):
        if len(filler) + len(entry) > room - 20:
            break
        filler += entry
    rest = f"- Odds and ends: {', '.join(random.Random(seed).sample(THINGS * 3, 40))}"
    return text.replace(found[0], f"{filler}{rest[: room - len(filler) - 2]}.\n")


def lay_out(story, state, folder):
    """`mended` is laid over `failing`."""
    for layer in dict.fromkeys(["failing", state]):
        top = ROOT / "fixtures" / story / layer
        for source in sorted(top.rglob("*.md")):
            name = source.relative_to(top).as_posix()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(filled(source.read_text(encoding="utf-8"), name).encode())
