"""What a page says to its reader, and what is on it but struck out or unseen."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
from msgspec import Struct

from rnsr_pipeline.model.content import Deletion, Hidden, SetApart
from rnsr_pipeline.model.geometry import Strokes, Word, join_words
from rnsr_pipeline.readers.pdf.annotations import marked_areas
from rnsr_pipeline.readers.pdf.characters import Characters, keep_missing_glyphs
from rnsr_pipeline.readers.pdf.drawing import read_strokes
from rnsr_pipeline.readers.pdf.objects import PageObjects
from rnsr_pipeline.readers.pdf.ruler import SLANTED, Ruler, Run
from rnsr_pipeline.readers.pdf.struck import Strike, annotated_strikes, close_up, drawn_strikes
from rnsr_pipeline.readers.pdf.touching import has_nested_text, out_of_order
from rnsr_pipeline.readers.pdf.unseen import too_small, unseen_characters
from rnsr_pipeline.readers.pdf.words import words_by_direction


class PageText(Struct):
    words: dict[int, list[Word]]  # by direction
    strokes: dict[int, Strokes]  # as seen in each of those directions
    set_apart: list[SetApart]


@np.errstate(all="ignore")  # a damaged page may place things at infinity
def read_text(page: Any, has_layers: bool) -> PageText:
    objects = PageObjects(page)
    covers, struck_areas = marked_areas(page)
    keep_missing_glyphs(objects)
    with closing(page.get_textpage()) as text_page:
        characters = Characters(text_page)
        ruler = Ruler(characters.handle)
        unseen = unseen_characters(page, objects, characters, covers, has_layers)
        cuts = out_of_order(characters) if unseen.repeated or has_nested_text(objects) else []
        left_out = unseen.hidden | unseen.repeated
        runs = words_by_direction(ruler, characters.without(left_out), cuts=cuts)
        strokes = {turns: read_strokes(objects.paths, turns) for turns in runs if turns != SLANTED}
        strikes: list[Strike] = []
        for turns, drawn in strokes.items():
            strikes += drawn_strikes(page, objects, ruler, turns, runs[turns], drawn)
            strikes += annotated_strikes(struck_areas, ruler, turns, runs[turns])
        specks = too_small(runs.get(0, []), ruler)
        struck = {letter.start for strike in strikes for letter in strike.letters} - specks
        if struck or specks:
            left_out |= struck | specks
            runs = words_by_direction(ruler, characters.without(left_out), cuts=cuts)
        words = {turns: _plain(found) for turns, found in runs.items()}
        for strike in strikes:
            close_up(words.get(strike.turns, []), strike)
        deleted = map(Deletion, _passages(ruler, characters.text, struck))
        hidden = map(Hidden, _passages(ruler, characters.text, unseen.hidden | specks))
        return PageText(words, strokes, [*deleted, *hidden])


def _plain(runs: list[Run]) -> list[Word]:
    return [Word(r.text, r.x0, r.x1, r.base, r.size, r.bold, r.attached) for r in runs]


def _passages(ruler: Ruler, text: str, chosen: set[int]) -> Iterator[str]:
    """The wording of each run of chosen characters that only white space interrupts."""
    if not chosen:
        return
    kinds = "".join(
        ["x" if n in chosen else " " if c.isspace() else "." for n, c in enumerate(text)]
    )
    for run in re.finditer("x(?: *x)*", kinds):
        directions = words_by_direction(ruler, text[run.start() : run.end()], run.start())
        if wording := " ".join(join_words([*words]) for words in directions.values()):
            yield wording
