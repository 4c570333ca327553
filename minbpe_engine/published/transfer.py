"""Bringing one file over a bad network, with the Hub's own client and its proxy settings.

`hf_hub_download` and tiktoken are not used for this: one retries for minutes, the other never ends.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

CONNECT_SECONDS = 5.0
STALL_SECONDS = 7.0  # without a byte; a stall midway is waited for twice


class WrongFile(Exception):
    """Something answered in the publisher's place."""


def request(method: str, url: str, headers: Mapping[str, str]) -> Any:
    """A context that gives the response, of which only the headers have been read."""
    from huggingface_hub import get_session

    stall = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or STALL_SECONDS)
    timeout = (CONNECT_SECONDS, stall, None, None)
    return get_session().stream(method, url, headers=headers, timeout=timeout)


def save(url: str, headers: Mapping[str, str], path: Path, bar: Any) -> None:
    """Go on from where a transfer breaks off, for as long as each attempt gets further."""
    with path.open("wb") as file:
        while True:
            reached = file.tell()
            try:
                return _append(url, headers, file, bar)
            except Exception:  # each version of the client has its own kinds
                if file.tell() <= reached:
                    raise


def _append(url: str, headers: Mapping[str, str], file: BinaryIO, bar: Any) -> None:
    rest = {"Range": f"bytes={file.tell()}-"} if file.tell() else {}
    with request("GET", url, {**headers, **rest, "Accept-Encoding": "identity"}) as response:
        response.raise_for_status()
        if "text/html" in response.headers.get("Content-Type", ""):
            raise WrongFile
        if response.status_code != 206:  # the whole file, not the rest of it
            file.seek(0)
            file.truncate()
            bar.reset(int(response.headers.get("Content-Length", 0)))
        for block in response.iter_bytes():
            bar.update(file.write(block))
