"""From a report's bytes to its rows, whichever kind it is."""

import io
import unicodedata

from scrapers import containers
from scrapers.files import MB
from scrapers.game import Refusal
from scrapers.injuries import official, plain, table
from scrapers.injuries.entries import Known, Listing
from scrapers.text.tables import Table, decode

# The league's longest reports have a dozen pages, 100 kB and 300 rows.
MAX_BYTES, MAX_PAGES, MAX_CHARACTERS = 5 * MB, 60, 200_000


def read_listing(data: bytes, known: Known) -> Listing:
    """Raises `Refusal` for a file that can't be a report."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"it is larger than {MAX_BYTES // MB} MB, the limit for an injury report")
    if data.startswith(b"%PDF"):
        return _read_text(_pdf_text(data), known)
    match containers.opened(data, table.is_header) if not data.lstrip().startswith(b"[") else None:
        case None:
            return _read_text(decode(data), known)
        case Table() as rows:
            return table.read_rows(rows, known)
        case list(sheets) if found := [sheet.table for sheet in sheets if sheet.table]:
            return table.read_rows(found[0], known)
    raise Refusal("an injury report is a PDF, plain text, or a table with the columns player and status")


def _read_text(text: str, known: Known) -> Listing:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"it has more than {MAX_CHARACTERS:,} characters, the limit for an injury report as text")
    text = unicodedata.normalize("NFKC", text)
    return official.read_official(text, known) if official.is_official(text) else plain.read_plain(text, known)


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
