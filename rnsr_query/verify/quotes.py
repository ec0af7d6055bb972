"""Find a quote in the retained text. Only white space, ligatures and quotation marks may differ."""

import re
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format.describe import some
from rnsr_query.format.lookups import find_document, is_transcribed, page_text, page_texts
from rnsr_query.search.terms import any_of, words_of
from rnsr_query.verify.claims.wording import ASIDE_AFTER_NOT, phrase
from rnsr_query.verify.result import Answer, Citation

LONGEST_QUOTE = 5_000
SHORTEST_QUOTE = 8  # letters and digits, unless it has a figure beside a word

_LIGATURES = {"ﬃ": "ffi", "ﬄ": "ffl", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬆ": "st", "ﬅ": "st"}
_SINGLE, _DOUBLE = "'‘’‚‛", '"“”„‟«»'
_PLAIN = str.maketrans(_LIGATURES | dict.fromkeys(_SINGLE, "'") | dict.fromkeys(_DOUBLE, '"'))
_PRINTED = {
    " ": r"\s+",
    "-": r"-(?:(?<=\w-)\n)?",
    "'": f"[{_SINGLE}]",
    '"': f"[{_DOUBLE}]",
    "ffi": "(?:ffi|ﬃ|ﬀi|fﬁ)",
    "ffl": "(?:ffl|ﬄ|ﬀl|fﬂ)",
    "ff": "(?:ff|ﬀ)",
    "fi": "(?:fi|ﬁ)",
    "fl": "(?:fl|ﬂ)",
    "st": "(?:st|[ﬅﬆ])",
}
_LETTER = "A-Za-zÀ-ӿ"  # of scripts that put spaces between words


class Unverified(RnsrError):
    """Evidence does not hold. The message is the reason, addressed to the model."""

    def as_answer(self, text: str | None) -> Answer:
        return Answer(text, "unverified", notes=str(self).split("\n"))


class Doubtful(Unverified):
    """The figures are in the evidence, but the answer seems to say something else of them."""

    def __init__(self, answer: Answer, doubts: list[str]) -> None:
        super().__init__("\n".join(doubts))
        self._answer = replace(answer, status="unverified", notes=[*doubts, *answer.notes])

    def as_answer(self, text: str | None) -> Answer:
        """With its evidence, so that a reader can judge the doubt."""
        return self._answer


def locate(db: sqlite3.Connection, quote: Any) -> list[Citation]:
    """Where a quote stands: one citation, or one for each page that it runs over."""
    if isinstance(quote, Citation):
        return [quote]
    text, doc = (
        (quote.get("text"), quote.get("doc") or quote.get("doc_id"))
        if isinstance(quote, dict)
        else (quote, None)
    )
    if not isinstance(text, str) or not isinstance(doc, str | None):
        raise Unverified('a quote is a string, or {"doc": doc_id, "text": "..."}')
    text = " ".join(text.translate(_PLAIN).split())
    shown, words = repr(text[:80]), words_of(text)
    is_labelled_figure = len(words) > 1 and re.search(r"\d", text)
    if sum(map(len, words)) < (4 if is_labelled_figure else SHORTEST_QUOTE):
        raise Unverified(f"{shown} is too short to show anything; quote the whole clause or row")
    if len(text) > LONGEST_QUOTE:
        raise Unverified(f"{shown} is longer than {LONGEST_QUOTE:,} characters; quote less")
    try:
        pinned = [find_document(db, doc)[0]] if doc else None
    except CorpusError as error:
        raise Unverified(str(error)) from error
    page = quote.get("page") if isinstance(quote, dict) else None
    pattern = _pattern(text)
    found = {
        doc_id: citations
        for doc_id in pinned or _candidates(db, text)
        if (citations := _in_document(db, doc_id, pattern, page))
    }
    if not found:
        place = (f"in {doc}" if doc else "in any document") + f" on page {page}" * (
            page is not None
        )
        where = _where_it_parts(db, pinned[0], text) if pinned else ""
        raise Unverified(
            f"{shown} is not {place}{where}; copy it exactly from the text, in whole words"
        )
    if len(found) > 1:
        raise Unverified(
            f"{shown} is in several documents ({some(sorted(found), 6)});"
            ' pin it to one with {"doc": doc_id, "text": ...}'
        )
    return found.popitem()[1]


def refuse_cut_negation(db: sqlite3.Connection, quote: Citation) -> None:
    """Where the page has "shall not sublet the yard", "sublet the yard" is not evidence."""
    before = page_text(db, quote.doc_id, quote.page)[: quote.char_start][-120:]
    before = re.sub(ASIDE_AFTER_NOT, "", before)
    negation = rf"{phrase('negation')}(?:\s(?:{phrase('auxiliary')}|to|yet|\w+ly))*\s\Z"
    cut = re.search(negation, before)
    # "No" may also be a cell of a form, or the end of "Invoice No".
    if cut and (quote.quote[0].islower() or not re.match(r"(?i)(?:no|none)\s", cut[0])):
        shown = " ".join(f"{cut[0]}{quote.quote}".split())[:100]
        raise Unverified(f"a quote leaves out the negation just before it; the page has {shown!r}")


def _where_it_parts(db: sqlite3.Connection, doc_id: str, text: str) -> str:
    whole = " ".join(" ".join(page_texts(db, doc_id)).translate(_PLAIN).split())
    words = text.split()
    count = bisect_left(
        range(1, len(words) + 1), True, key=lambda n: " ".join(words[:n]) not in whole
    )
    return f", which parts from it at {' '.join(words[count - 2 : count + 3])!r}" * (
        2 < count < len(words)
    )


def _pattern(text: str) -> re.Pattern[str]:
    body = "".join(
        _PRINTED.get(part) or re.escape(part) for part in re.findall("ff[il]?|f[il]|st|.", text)
    )
    # Part of a word or figure says something else: "lawful" in "unlawful", "250" in "-1,250.50".
    before = after = ""
    if text[0].isdigit():
        before = r"(?<!\d)(?<!\d[.,])(?<![\s$€£(][-−])(?<!^[-−])"
    elif re.match(f"[{_LETTER}]", text):
        before = f"(?<![{_LETTER}])(?<![{_LETTER}]-)(?<![{_LETTER}]-\n)"
    if text[-1].isdigit():
        after = r"(?![.,]?\d)"
    elif re.fullmatch(r"\d[.,]", text[-2:]):
        after = r"(?!\d)"
    elif re.match(f"[{_LETTER}]", text[-1]):
        after = f"(?![{_LETTER}]|(?<=n)[{_SINGLE}]t)"
    return re.compile(before + body + after)


def _candidates(db: sqlite3.Connection, text: str) -> list[str]:
    """The documents that have the quote's longest words, by the index."""
    inner = [word for word in text.split()[1:-1] if re.fullmatch(r"[A-Za-z0-9]+", word)]
    words = sorted((w for w in inner if not re.search("f[fil]|st", w)), key=len)[-3:]
    having = "SELECT DISTINCT doc_id FROM chunks_fts(?) f JOIN chunk_ranges ON chunk_id = f.rowid"
    query = " INTERSECT ".join([having] * len(words)) or "SELECT DISTINCT doc_id FROM pages"
    return [doc_id for (doc_id,) in db.execute(query, [any_of([word]) for word in words])]


def _in_document(
    db: sqlite3.Connection, doc_id: str, pattern: re.Pattern[str], page: Any
) -> list[Citation] | None:
    standing = "SELECT substr(text, 1, coalesce(deleted_from, length(text))) FROM pages"
    pages = [
        text for (text,) in db.execute(f"{standing} WHERE doc_id = ? ORDER BY page", (doc_id,))
    ]
    for match in pattern.finditer("\n".join(pages)):
        path = find_document(db, doc_id)[1]
        citations = [
            Citation(
                path,
                doc_id,
                number,
                start,
                end,
                pages[number - 1][start:end],
                is_transcribed(db, doc_id, number),
            )
            for number, start, end in _by_page(pages, *match.span())
        ]
        if page is None or any(citation.page == page for citation in citations):
            return citations
    return None


def _by_page(pages: list[str], start: int, end: int) -> Iterator[tuple[int, int, int]]:
    for number, text in enumerate(pages, 1):
        if start < len(text) and end > 0 and text:
            yield number, max(0, start), min(len(text), end)
        start, end = start - len(text) - 1, end - len(text) - 1


def as_list(quotes: Any) -> list[Any]:
    return quotes if isinstance(quotes, list) else [] if quotes is None else [quotes]


def dry_run(db: sqlite3.Connection, quotes: list[Any]) -> list[dict[str, Any]]:
    results = []
    for quote in quotes:
        try:
            citations = locate(db, quote)
            refuse_cut_negation(db, citations[0])
            results.append({"ok": True, "citations": list(map(asdict, citations))})
        except Unverified as reason:
            results.append({"ok": False, "reason": str(reason)})
    return results
