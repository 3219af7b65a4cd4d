"""Finding a tiktoken vocabulary, and the only code that opens a socket."""

from __future__ import annotations

import contextlib
import os
from typing import TYPE_CHECKING

from context_hooks.base import cache
from context_hooks.base.errors import MAX_FILE_BYTES, InputError
from context_hooks.snapshot.recorder import Recorder

if TYPE_CHECKING:
    from tiktoken import Encoding

ENCODINGS = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}
"""The SHA-256 that tiktoken pins for each."""

_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", "(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PIECES = {
    "o200k_base": (
        rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
    "cl100k_base": (
        rf"'(?i:[sdmt]|ll|ve|re)|{_LEAD}+"
        r"\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
}
"""How each encoding splits text before it merges, as tiktoken defines it."""

_ADDRESS = "https://openaipublic.blob.core.windows.net/encodings"
_ANSWER_SECONDS, _DOWNLOAD_SECONDS = 2, 15


def _tiktoken_name(encoding: str) -> str:
    """What tiktoken calls the file in its own cache."""
    import hashlib

    return hashlib.sha1(f"{_ADDRESS}/{encoding}.tiktoken".encode(), usedforsecurity=False).hexdigest()


def _own_copy(encoding: str) -> str:
    return os.path.join(cache.user_folder(), f"{encoding}.tiktoken")


def _is_genuine(encoding: str, data: bytes) -> bool:
    import hashlib

    return hashlib.sha256(data).hexdigest() == ENCODINGS[encoding]


def _read(recorder: Recorder, encoding: str, path: str) -> bytes | None:
    with contextlib.suppress(OSError):
        data = recorder.read(path) if recorder.is_file(path) else None
        if isinstance(data, bytes) and _is_genuine(encoding, data):
            return data
    return None


def find(recorder: Recorder, encoding: str, configured: str) -> bytes | None:
    """The configured file, or else the copy in tiktoken's cache or in ours."""
    if configured:
        if data := _read(recorder, encoding, configured):
            return data
        problem = f"is not the {encoding} vocabulary" if recorder.kind(configured) else "does not exist"
        raise InputError(f"{configured}: {problem}, and tokens.vocabulary names it")
    shared = recorder.variable("TIKTOKEN_CACHE_DIR")
    found = _read(recorder, encoding, os.path.join(shared, _tiktoken_name(encoding))) if shared else None
    return found or _read(recorder, encoding, _own_copy(encoding))


def download(recorder: Recorder, encoding: str) -> bytes | None:
    """Downloads a vocabulary, at most once a day. A thread does it, as a name look-up ignores time-outs."""
    if recorder.variable("CONTEXT_HOOKS_OFFLINE") not in (None, "", "0"):
        return None
    marker, today = f"{_own_copy(encoding)}.tried", str(recorder.today).encode()
    if (recorder.is_file(marker) and recorder.read(marker) == today) or not cache.store(marker, today):
        return None
    import threading
    from http.client import HTTPException
    from urllib.request import urlopen

    address = f"{recorder.variable('CONTEXT_HOOKS_VOCABULARY_URL') or _ADDRESS}/{encoding}.tiktoken"
    answered = threading.Event()

    def fetch() -> None:
        with contextlib.suppress(OSError, ValueError, HTTPException), urlopen(address, timeout=5) as reply:
            answered.set()
            if _is_genuine(encoding, data := reply.read(MAX_FILE_BYTES)):
                cache.store(_own_copy(encoding), data)
        answered.set()

    worker = threading.Thread(target=fetch, daemon=True)
    worker.start()
    if answered.wait(_ANSWER_SECONDS):
        worker.join(_DOWNLOAD_SECONDS)
    return _read(recorder, encoding, _own_copy(encoding))


def load(encoding: str, data: bytes) -> Encoding:
    """Builds an encoding from its vocabulary, which has a token in base64 and its rank on each line."""
    from base64 import b64decode

    import tiktoken

    ranks = {b64decode(token): int(rank) for token, rank in map(bytes.split, data.splitlines())}
    return tiktoken.Encoding(encoding, pat_str=_PIECES[encoding], mergeable_ranks=ranks, special_tokens={})
