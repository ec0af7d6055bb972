"""Compare the text that an office file holds with what was read, and list any loss as a gap."""

import html
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.readers.flow import one_line
from rnsr_pipeline.readers.unseen import seen

LONGEST_EXAMPLE = 60  # characters of the lost text that the gap quotes
_WORD = re.compile(r"[^\W_]+")
_RUN = re.compile(rb"<(?:[wa]:)?t(?: [^>]*)?>([^<]+)")
# A second copy for older programs, a formula, which is read as LaTeX, and a guide to pronunciation.
_NOT_TEXT = re.compile(rb"(?s)<(mc:Fallback|m:oMath|w:rt|rPh)\b[^>/]*>.*?</\1>")
_PART = re.compile(r"(?:word|ppt|xl)/.+\.xml")
# Templates, settings and copies, and a workbook's cells and notes, which are read whole.
_UNCOMPARED = re.compile(
    r"(?i)glossary/|theme/|Layouts/|Masters/|diagrams/(?!data)|worksheets/|sharedStrings|styles"
    r"|numbering|settings|fontTable|calcChain|revisions/|pivot|externalLinks/|richData/|xl/comments"
)


def runs_in(package: zipfile.ZipFile, changed: dict[str, bytes] | None = None) -> Iterator[str]:
    """The text of a Word, Excel or PowerPoint package, found without any of its structure."""
    for name in package.namelist():
        if _PART.fullmatch(name) and not _UNCOMPARED.search(name):
            xml = (changed or {}).get(name) or package.read(name)
            runs = _RUN.findall(_NOT_TEXT.sub(b"", xml))
            yield from html.unescape(b"\0".join(runs).decode(errors="replace")).split("\0")


def list_loss(content: Content, held: Iterable[str]) -> Content:
    """A run may be part of a word, so a word counts as read if it stands within another."""
    runs = list(dict.fromkeys(held))
    if not (wanted := _words(" ".join(runs))):
        return content
    read = _words(" ".join(page.wording for page in content.pages))
    vocabulary = " ".join(read)
    if lost := {word for word in wanted - read if word not in vocabulary}:
        example = one_line(seen(" ".join(run for run in runs if _words(run) & lost)))
        cause = f'some of the file\'s text was lost, such as "{example[:LONGEST_EXAMPLE]}"'
        for page in content.pages[:1] if example else ():
            page.gap = page.gap or cause
    return content


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFC", " ".join(set(text.split())))))
