"""The files in folders, archives and uploads, read in memory and within limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from scrapers.game import Refusal, Refused

MB = 1_000_000
# The largest real season, saved as web pages, is some 1,300 files and 700 MB. In one CSV it is 100 MB.
MAX_FILE_BYTES = 300 * MB
MAX_UNPACKED_BYTES = 3_000 * MB
MAX_FILES = 30_000
MAX_NESTING = 3

COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda stream: gzip.GzipFile(fileobj=stream),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
DAMAGE = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError)

Progress = Callable[[float], None]


class File(NamedTuple):
    name: str
    data: bytes
    folder: str = ""  # the name of the one that it was in, which can be all that tells the game


Source = str | Path | File


class _OverLimit(Refusal):
    """Ends the whole reading, since every later file would be past the limit too."""


@dataclass
class _Budget:
    files: int = 0
    size: int = 0

    def check(self, files: int, size: int) -> None:
        if self.files + files > MAX_FILES:
            raise _OverLimit(f"there are more than {MAX_FILES:,} files, the limit for one import")
        if self.size + size > MAX_UNPACKED_BYTES:
            raise _OverLimit(f"the files unpack to more than {MAX_UNPACKED_BYTES // MB:,} MB, the limit for one import")

    def spend(self, files: int, size: int) -> None:
        self.check(files, size)
        self.files, self.size = self.files + files, self.size + size


def walk(sources: Iterable[Source], progress: Progress = lambda done: None) -> Iterator[File | Refused]:
    """Every file in `sources`. `progress` hears what share of their bytes has been read."""
    items = [item for source in sources for item in _listed(source)]
    sizes = list(map(_size, items))
    budget, done, total = _Budget(), 0, sum(sizes) or 1
    for position, (item, size) in enumerate(zip(items, sizes, strict=True)):
        try:
            budget.check(len(items) - position, 0)
            if isinstance(item, Path) and not item.is_file():
                raise Refusal("there is no such file")
            folder = item.folder if isinstance(item, File) else item.absolute().parent.name
            with io.BytesIO(item.data) if isinstance(item, File) else item.open("rb") as stream:
                for found in _unpacked(item.name, stream, size, budget, MAX_NESTING):
                    yield found._replace(folder=folder) if isinstance(found, File) else found
                    progress(min((done + stream.tell()) / total, 1.0))
        except _OverLimit as limit:
            yield Refused(item.name, f"{limit}; neither it nor later files were read to the end")
            return
        except (Refusal, OSError) as error:
            yield Refused(item.name, str(error))
        done += size


def _listed(source: Source) -> list[Path] | list[File]:
    if isinstance(source, File):
        return [source]
    path = Path(source)
    if not path.is_dir():
        return [path]
    paths = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    found = [file for file in sorted(paths, key=_natural) if not _is_clutter(file.relative_to(path).as_posix())]
    return found or [File(path.name, b"")]


def _size(item: Path | File) -> int:
    if isinstance(item, File):
        return len(item.data)
    return item.stat().st_size if item.is_file() else 0


def _natural(path: Path) -> str:
    """Puts week10 after week9, so that its corrections are the later copy."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())


def _is_clutter(name: str) -> bool:
    """What operating systems leave in folders, and the images and scripts that browsers save beside a page."""
    *folders, file = PurePosixPath(name).parts or ("",)
    hidden = any(part.startswith(".") and part != ".." for part in (*folders, file))
    beside_page = any(part.endswith("_files") for part in folders) and not file.endswith((".html", ".csv", ".json"))
    return hidden or beside_page or "__MACOSX" in folders or file.lower() in ("thumbs.db", "desktop.ini")


def _unpacked(name: str, stream: IO[bytes], size: int, budget: _Budget, depth: int) -> Iterator[File | Refused]:
    """The file itself, or those in it if it is an archive. `depth` is how many more archives may be opened."""
    head = stream.read(512)
    stream.seek(0)
    decompress = next((opener for magic, opener in COMPRESSIONS.items() if head.startswith(magic)), None)
    is_zip = head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    try:
        if not (decompress or is_zip or _is_tar(head)) or (is_zip and _is_workbook(stream)):
            _check_size(size)
            if depth == MAX_NESTING:  # an archive's member is counted already
                budget.spend(1, size)
            yield File(name, stream.read())
            return
        if not depth:
            raise Refusal("it is an archive inside too many other archives")
        members = (
            _zip_members(stream, budget) if is_zip else _stream_members(decompress(stream) if decompress else stream)
        )
        empty = True
        for member, member_size, read in members:
            budget.spend(1, member_size)
            if read and not _is_clutter(member):
                empty = False
                yield from _member(f"{name}/{member}" if member else name, member_size, read, budget, depth - 1)
        if empty:
            raise Refusal("the archive holds no files")
    except _OverLimit:
        raise
    except Refusal as refusal:
        yield Refused(name, str(refusal))
    except DAMAGE as error:
        yield Refused(name, f"the archive is damaged, cut off or locked ({error})")


Member = tuple[str, int, Callable[[], bytes] | None]  # its name, its size, and how to read it if it is a file


def _member(name: str, size: int, read: Callable[[], bytes], budget: _Budget, depth: int) -> Iterator[File | Refused]:
    try:
        _check_size(size)
        data = read()
    except (Refusal, zipfile.BadZipFile, zlib.error) as error:
        yield Refused(name, str(error))
    else:
        yield from _unpacked(name, io.BytesIO(data), len(data), budget, depth)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"it is larger than {MAX_FILE_BYTES // MB} MB, the limit for one file")


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _is_workbook(stream: IO[bytes]) -> bool:
    """Whether a zip archive is really one file of Excel's."""
    with zipfile.ZipFile(stream) as archive:
        names, unpacked = archive.namelist(), sum(member.file_size for member in archive.infolist())
    stream.seek(0)
    if "xl/workbook.xml" in names:
        _check_size(unpacked)
        return True
    if "[Content_Types].xml" in names or "mimetype" in names or "Index/Document.iwa" in names:
        raise Refusal("it is a document, or a workbook that is not Excel's; save it as .xlsx or CSV, and use that")
    return False


def _zip_members(stream: IO[bytes], budget: _Budget) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        budget.check(len(members), sum(member.file_size for member in members))
        for member in members:
            with archive.open(member) as file:
                # Asking for the declared size stops a member that unpacks to more than it says.
                yield member.filename, member.file_size, partial(file.read, member.file_size)


def _stream_members(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[Member]:
    """The members of a tar archive, or the one file that was compressed."""
    is_tar = _is_tar(stream.read(512))
    stream.seek(0)
    if not is_tar:
        data = stream.read(MAX_FILE_BYTES + 1)
        yield "", len(data), lambda: data
        return
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            file = archive.extractfile(member) if member.isfile() else None
            yield member.name, member.size, file.read if file else None
        # Tar takes a cut between two members for the end. Only a whole archive has a block of zeros there.
        if not stream.read(tarfile.BLOCKSIZE):
            raise EOFError("it ends early")
