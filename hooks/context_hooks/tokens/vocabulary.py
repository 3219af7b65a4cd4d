"""Finding a tiktoken vocabulary, and the only code that opens a socket."""

from __future__ import annotations

import contextlib
import os
import time
from typing import TYPE_CHECKING

from context_hooks.base import cache, inputs
from context_hooks.base.errors import MAX_FILE_BYTES, InputError

if TYPE_CHECKING:
    from tiktoken import Encoding

ENCODINGS = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}
"""The SHA-256 that tiktoken pins for each."""

_ADDRESS = "https://openaipublic.blob.core.windows.net/encodings"
_ANSWER_SECONDS, _DOWNLOAD_SECONDS, _RETRY_SECONDS = 2, 15, 24 * 60 * 60


def _tiktoken_name(encoding: str) -> str:
    """What tiktoken calls the file in its own cache."""
    import hashlib

    return hashlib.sha1(f"{_ADDRESS}/{encoding}.tiktoken".encode(), usedforsecurity=False).hexdigest()


def _own_copy(encoding: str) -> str:
    return os.path.join(cache.user_folder(), f"{encoding}.tiktoken")


def _is_genuine(encoding: str, data: bytes) -> bool:
    import hashlib

    return hashlib.sha256(data).hexdigest() == ENCODINGS[encoding]


def _read(encoding: str, path: str) -> bytes | None:
    inputs.read_from(path)
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES)
            return data if _is_genuine(encoding, data) else None
    return None


def find(encoding: str, configured: str) -> bytes | None:
    if configured:
        if data := _read(encoding, configured):
            return data
        problem = f"is not the {encoding} vocabulary" if os.path.exists(configured) else "does not exist"
        raise InputError(f"{configured}: {problem}, and tokens.vocabulary names it")
    shared = os.environ.get("TIKTOKEN_CACHE_DIR")
    found = _read(encoding, os.path.join(shared, _tiktoken_name(encoding))) if shared else None
    return found or _read(encoding, _own_copy(encoding))


def download(encoding: str) -> bytes | None:
    """Downloads a vocabulary, at most once a day. A thread does it, as a name look-up ignores time-outs."""
    marker = f"{_own_copy(encoding)}.tried"
    tried = os.path.exists(marker) and time.time() - os.path.getmtime(marker) < _RETRY_SECONDS
    if os.environ.get("CONTEXT_HOOKS_OFFLINE", "0") not in ("", "0") or tried or not cache.store(marker, b""):
        return None
    import threading
    from http.client import HTTPException
    from urllib.request import urlopen

    address = f"{os.environ.get('CONTEXT_HOOKS_VOCABULARY_URL', _ADDRESS)}/{encoding}.tiktoken"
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
    return _read(encoding, _own_copy(encoding))


def load(encoding: str, data: bytes) -> Encoding:
    """Builds tiktoken's encoding from these bytes, which it takes only from a cache folder."""
    import tempfile

    import tiktoken

    previous = os.environ.get("TIKTOKEN_CACHE_DIR")
    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, _tiktoken_name(encoding)), "wb") as file:
            file.write(data)
        os.environ["TIKTOKEN_CACHE_DIR"] = folder
        try:
            return tiktoken.get_encoding(encoding)
        finally:
            del os.environ["TIKTOKEN_CACHE_DIR"]
            if previous is not None:
                os.environ["TIKTOKEN_CACHE_DIR"] = previous
