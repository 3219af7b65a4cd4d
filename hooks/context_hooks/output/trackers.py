"""The list that `track` prints of the files that are watched, and of those that seem to need it."""

from collections.abc import Iterator, Mapping

from context_hooks.base.text import pluralize
from context_hooks.output.layout import columns
from context_hooks.trackers.records import FileScan


def overview(files: Mapping[str, FileScan], track_command: str) -> Iterator[str]:
    watched = [
        [
            path,
            pluralize(scan.rows, "row"),
            f"{len(scan.waiting)} waiting",
            f"{sum(not item.dates for item in scan.waiting)} with no date",
        ]
        for path, scan in files.items()
        if scan.trackers
    ]
    yield "Watched:" if watched else "Nothing is watched."
    yield from columns(watched, "<>>>")
    if likely := [
        [f"{path}:{scan.likely[0].line}", scan.likely[0].why] for path, scan in files.items() if scan.likely
    ]:
        yield "Likely to await a result, and not watched:"
        yield from columns(likely, "<<")
    yield f"To declare a tracker, or get the mark for one line: {track_command}"
