"""A service's dump, one card at a time: a JSON array, JSON Lines or `{"data": […]}`, gzipped or not."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import ijson

from oddsmith.cards.data.facts import Record
from oddsmith.cards.data.services import SERVICES
from oddsmith.cards.data.shelf import Shelf
from oddsmith.errors import OddsmithError, Place
from oddsmith.progress import progress

MAX_RECORD_BYTES = 5_000_000
MAX_RECORDS = 2_000_000

_CHUNK = 1 << 16
_AGAIN = "Download it again, or run: oddsmith cards update GAME"


class _Feed:
    """A file's text as UTF-8, for the parser. `head` is its start, and `pending` the bytes read for one record."""

    def __init__(self, file: IO[bytes], origin: str) -> None:
        self._origin = origin
        zipped = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self._file = gzip.GzipFile(fileobj=file) if zipped else file
        first = self._file.read(_CHUNK)
        self._decoder = codecs.getincrementaldecoder(_encoding(first))(errors="oddsmith-cp1252")
        self.head = self._ready = self._decoder.decode(first).lstrip("\ufeff").encode(errors="replace")
        self.pending = 0

    def read(self, size: int = -1) -> bytes:
        if not size:
            return b""
        data, self._ready = self._ready or self._decoder.decode(self._file.read(_CHUNK)).encode(errors="replace"), b""
        self.pending += len(data)
        if self.pending > MAX_RECORD_BYTES:
            cause = f"one entry here is larger than the limit of {MAX_RECORD_BYTES / 1e6:g} MB, so it is not a card"
            raise OddsmithError(cause, _remedy(), Place(origin=self._origin))
        return data


def _encoding(head: bytes) -> str:
    """JSON starts with ASCII, so the zeros show UTF-16 with or without a byte order mark."""
    return "utf-16-le" if head[3:4] == b"\0" else "utf-16-be" if head[2:3] == b"\0" else "utf-8"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("oddsmith-cp1252", _as_cp1252)


def read_dump(file: IO[bytes], origin: str) -> Shelf:
    """All the cards of a dump, whose first card shows the game."""
    records = _records(file, origin)
    first = next(records, None)
    game = next((game for game, service in SERVICES.items() if first and service.recognises(first)), None)
    if first is None or game is None:
        raise OddsmithError("this is not a card database that oddsmith knows", _remedy(), Place(origin=origin))
    service, shelf = SERVICES[game], Shelf.empty(game, origin)
    shelf.add(filter(None, map(service.listing, filter(service.recognises, chain([first], records)))))
    return shelf


def _remedy() -> str:
    titles = ", ".join(service.title for service in SERVICES.values())
    return f"Give a TOML card file, or the JSON of the cards from one of {titles}."


def _records(file: IO[bytes], origin: str) -> Iterator[Record]:
    size, count = file.seek(0, os.SEEK_END), 0
    file.seek(0)
    try:
        feed = _Feed(file, origin)
        wrapped = re.search(rb'"data"\s*:\s*\[', feed.head)
        path = "item" if feed.head.lstrip().startswith(b"[") else "data.item" if wrapped else ""
        records: Iterator[Any] = ijson.items(feed, path, multiple_values=True, use_float=True)
        for count, record in enumerate(records, 1):
            feed.pending = 0
            if count > MAX_RECORDS:
                cause = f"this has more than the limit of {MAX_RECORDS:,} cards"
                raise OddsmithError(cause, "Use Scryfall's Oracle Cards file, or a smaller part.", Place(origin=origin))
            if count % 5000 == 0:
                progress("Reading cards", file.tell(), size)
            if isinstance(record, dict):
                yield record
    except (ijson.JSONError, EOFError, zlib.error, gzip.BadGzipFile, ValueError):
        cause = f"this card database is damaged or cut short, after {count:,} cards"
        raise OddsmithError(cause, _AGAIN, Place(origin=origin)) from None
