"""Ever dearer ways to search. Climbing stops at the first rung that has good hits."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import chain, zip_longest
from typing import Any

from rnsr_query.errors import RnsrError, require_extra
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.lookups import PageCache
from rnsr_query.models.gateway import Gateway
from rnsr_query.models.parallel import sub_model
from rnsr_query.search import lexical
from rnsr_query.search.facts import labelled_places
from rnsr_query.search.hits import (
    BM25,
    EMBEDDED,
    EXACT,
    EXPANDED,
    FACTS,
    SWEPT,
    Hit,
    Place,
    hits_at,
)
from rnsr_query.search.ranking import ParsedQuestion, rank_pages, rarities, read_question
from rnsr_query.search.scope import Scope, span_of
from rnsr_query.search.terms import stem, words_of
from rnsr_query.sql.safe import SafeSql

GOOD_SHARE = 0.7  # of the query's terms, by rarity, that a good hit's page has
GOOD_LIKENESS = 0.45
EMBEDDING_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
ROUNDS, PHRASES = 3, 5
PROPOSE = (
    "A keyword search of some documents found nothing good for the query below. Give up to {} short"
    " phrases that the documents themselves might use for it.\n\nQuery: {}\nAlready tried: {}"
)
Placed = list[tuple[Place, int]]


@dataclass
class Found:
    hits: list[Hit]
    notes: list[str] = field(default_factory=list)


class Ladder:
    def __init__(
        self, safe: SafeSql, layer: WorkingLayer, gateway: Gateway, embed_seconds: float
    ) -> None:
        self._safe = safe
        self._layer = layer
        self._gateway = gateway
        self._embed_seconds = embed_seconds

    def search(self, query: str, k: int, scope: Scope, rung: int | None) -> Found:
        """One rung from 0 to 4, or with None, each in turn."""
        if rung not in (None, *range(SWEPT)):
            raise RnsrError("the rungs are 0 to 5")
        parsed, notes = read_question(self._safe.db, query, scope), list[str]()
        if rung is not None:
            return Found(
                hits_at(self._safe.db, self._try(rung, parsed, k, scope, notes)[0], k), notes
            )
        weak: list[Placed] = []
        for step in self._open_rungs(query):
            try:
                places, is_good = self._try(step, parsed, k, scope, notes)
            except RnsrError as error:
                notes.append(f"rung {step} was passed over: {error}")
                continue
            weak.insert(0 if is_good else len(weak), places)
            if is_good:
                break
        else:
            notes.append(
                f"no rung has a good match for {query[:60]!r}; try the document's own words"
            )
        mixed = [pair for pair in chain.from_iterable(zip_longest(*weak)) if pair]
        if step < BM25:  # free too, and a later document may say the same in other words
            mixed += [(place, BM25) for place in rank_pages(self._safe.db, parsed, k, scope)]
        return Found(hits_at(self._safe.db, mixed, k), notes)

    def alone(self, query: str, k: int, scope: Scope, rung: int, confirm: bool) -> list[Hit]:
        """One rung for a person, who is told by an error or the log what a model would be."""
        if rung != SWEPT:
            return self.search(query, k, scope, rung).hits
        from rnsr_query.search.sweep import estimate, sweep

        chunks = self.chunks(scope, [])
        if not confirm:
            cost = estimate(self._gateway, chunks)
            price = "no known price" if cost["dollars"] is None else f"${cost['dollars']:.2f}"
            raise RnsrError(
                f"rung 5 would make {cost['calls']:,} call(s) with about {cost['input_tokens']:,}"
                f" tokens, at {price}{', which passes a cap' * (not cost['within_budget'])};"
                " to run it, add --yes (in Python, confirm=True)"
            )
        places, read = sweep(self._gateway, query, chunks)
        logging.getLogger(__name__).warning("The model read %d of %d chunks.", read, len(chunks))
        return hits_at(self._safe.db, [(place, SWEPT) for place in places], k)

    def _open_rungs(self, query: str) -> Iterator[int]:
        yield FACTS
        if words_of(query)[1:] and len(query) < 200:
            yield EXACT
        yield BM25
        settings = self._gateway.settings
        if not (settings.sub_model or settings.root_model):
            return
        yield EXPANDED
        if not all(map(find_spec, EMBEDDING_LIBRARIES)):
            return
        from rnsr_query.search.embeddings import local_files

        if settings.embed_model or local_files():  # climbing never starts a download
            yield EMBEDDED

    def _try(
        self, rung: int, parsed: ParsedQuestion, k: int, scope: Scope, notes: list[str]
    ) -> tuple[Placed, bool]:
        db, query = self._safe.db, parsed.text
        if rung == FACTS:
            places = labelled_places(db, parsed, scope)
            order = {
                place[:2]: n
                for n, place in enumerate(rank_pages(db, parsed, 4 * k, scope) if places else ())
            }
            places.sort(key=lambda place: order.get(place[:2], 4 * k))
            is_good = bool(places)
        elif rung == EXACT:
            is_good = bool(places := lexical.exact(db, query, k, scope))
        elif rung == BM25:
            places = rank_pages(db, parsed, k, scope)
            is_good = any(self._share(parsed.asked, place) >= GOOD_SHARE for place in places[:3])
        elif rung == EXPANDED:
            is_good = bool(places := self._expand(parsed, k, scope))
        else:
            require_extra("embeddings", *EMBEDDING_LIBRARIES)
            from rnsr_query.search.embeddings import nearest

            chunks = self.chunks(scope, [file.doc_id for file in parsed.routed])
            ranked, covered = nearest(
                self._safe, self._layer, self._gateway, query, chunks, self._embed_seconds
            )
            if covered < len(chunks):
                notes.append(
                    f"only {covered:,} of {len(chunks):,} chunks are embedded so far;"
                    " narrow doc=, or ask again"
                )
            places = [place for place, _ in ranked]
            is_good = bool(ranked) and ranked[0][1] >= GOOD_LIKENESS
        return [(place, rung) for place in places], is_good

    def _share(self, terms: list[str], place: Place) -> float:
        text = PageCache(self._safe.db).text(*place[:2])[
            max(0, place.char_start - 3_000) : place.char_end + 3_000
        ]
        held = set(map(stem, words_of(f"{place.doc_id} {text}")))
        rarity = rarities(self._safe.db, terms)
        weights = {term: weight or 1 + max(rarity.values()) for term, weight in rarity.items()}
        return sum(w for term, w in weights.items() if held >= set(map(stem, term.split()))) / sum(
            weights.values()
        )

    def _expand(self, parsed: ParsedQuestion, k: int, scope: Scope) -> list[Place]:
        from pydantic import create_model

        db = self._safe.db
        tried = list[str]()
        shape = create_model("Phrases", phrases=(list[str], ...))
        for _ in range(ROUNDS):
            message = {"role": "user", "content": PROPOSE.format(PHRASES, parsed.text, tried)}
            reply: Any = self._gateway.typed(sub_model(self._gateway), [message], shape, sub=True)
            good = []
            for phrase in reply.phrases[:PHRASES]:
                tried.append(phrase)
                own = parsed._replace(text=phrase, asked=read_question(db, phrase, scope).asked)
                good.append(
                    [p for p in rank_pages(db, own, k, scope) if self._share(own.asked, p) > 0.95]
                )
            if any(good):
                return [place for place in chain.from_iterable(zip_longest(*good)) if place]
        return []

    def chunks(self, scope: Scope, first: list[str]) -> list[tuple[Place, str]]:
        """Every chunk in scope with its text, those of the documents `first` before the others."""
        db = self._safe.db
        query = (
            "SELECT doc_id, page, char_start, char_end FROM chunk_ranges"
            " WHERE chunk_id BETWEEN ? AND ?"
        )
        spans = [
            (scope.spans or {}).get(doc_id) or span_of(db, doc_id) for doc_id in first
        ] + scope.runs()
        places = dict.fromkeys(Place(*row) for span in spans for row in db.execute(query, span))
        pages = PageCache(db)
        return [
            (place, pages.text(*place[:2])[place.char_start : place.char_end]) for place in places
        ]
