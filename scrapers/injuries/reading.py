"""From a report's bytes to its rows, whichever kind it is."""

import io
import unicodedata

from scrapers import containers
from scrapers.files import MB
from scrapers.formats.interface import Context
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Box, Game, Part, Refusal
from scrapers.injuries import official, plain, table
from scrapers.injuries.entries import Known, Listing
from scrapers.recognise import read_file
from scrapers.text.tables import Table, decode

# The league's longest reports have a dozen pages, 100 kB and 300 rows.
MAX_BYTES, MAX_PAGES, MAX_CHARACTERS = 5 * MB, 60, 200_000
MANY_LINES = 30  # for each one that is understood


def read_listing(data: bytes, known: Known) -> Listing:
    """Raises `Refusal` for a file that can't be a report."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"it is larger than {MAX_BYTES // MB} MB, the limit for an injury report")
    if data.startswith(b"%PDF"):
        return _read_text(_pdf_text(data), known)
    if _is_record_of_games(data):
        raise Refusal("it is a game's play-by-play or box score, not an injury report. Import it to keep it")
    match containers.opened(data, table.is_header) if not data.lstrip().startswith(b"[") else None:
        case None:
            return _read_text(decode(data), known)
        case Table() as rows:
            return table.read_rows(rows, known)
        case list(sheets) if found := [sheet.table for sheet in sheets if sheet.table]:
            return table.read_rows(found[0], known)
    raise Refusal("an injury report is a PDF, plain text, or a table with the columns player and status")


def _is_record_of_games(data: bytes) -> bool:
    """Whether it is in a format that an import reads. Such a file names many players, none of whom is out."""
    try:
        found = read_file(data, Context(Lengths(), unfinished=True))
        return any(isinstance(one, Game | Part | Box) for one in found)
    except Refusal:
        return False


def _read_text(text: str, known: Known) -> Listing:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"it has more than {MAX_CHARACTERS:,} characters, the limit for an injury report as text")
    text = unicodedata.normalize("NFKC", text)
    listing = official.read_official(text, known) if official.is_official(text) else plain.read_plain(text, known)
    clear = sum(bool(entry.status) and not entry.unknown for entry in listing.entries)
    if len(listing.entries) > MANY_LINES * (clear + 1):
        raise Refusal(
            f"only {clear} of its {len(listing.entries):,} lines give a player and a status. If it is play-by-play or "
            "a box score, it is not an injury report"
        )
    return listing


def _pdf_text(data: bytes) -> str:
    import pypdf  # slow to import, and most commands have no need of it

    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        count = len(pages)
        text = "\n".join(page.extract_text() for page in pages) if count <= MAX_PAGES else ""
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError, ValueError, LookupError, TypeError) as error:
        raise Refusal(f"the PDF is cut off, damaged or locked ({error})") from error
    if count > MAX_PAGES:
        raise Refusal(f"it has more than {MAX_PAGES} pages, the limit for an injury report")
    if not text.strip():
        raise Refusal("the PDF has only pictures, and no text")
    return text
