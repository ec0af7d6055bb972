"""Which files is a question about? By their names, their periods and their routing lines."""

import json
import re
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from math import log

from rnsr_query.format.routing_words import STOP_WORDS
from rnsr_query.values.periods import is_period_word, periods_in

MOST_HOLDERS = 3_000  # a word in more files' names or lines than this tells nothing
MOST_WEIGHED = 400
_COLUMNS = {"name": 1.0, "line": 0.6, "opening": 0.35}
PLAIN_WORD = 0.3  # the weight of a word that is not written as a name is


@dataclass
class FileMatch:
    doc_id: str
    score: float
    words: set[str] = field(default_factory=set)  # of the question, that name it
    periods: set[str] = field(default_factory=set)


def match_files(
    db: sqlite3.Connection, question: str, among: list[str] | None = None
) -> list[FileMatch]:
    """The best first. A score of one is a word that only this file's name has."""
    (total,) = db.execute("SELECT max(route_id) FROM routes").fetchone()
    weights: dict[int, dict[str, float]] = defaultdict(dict)
    for query, words, strength in _clues(question):
        for column, worth in _COLUMNS.items() if query[-1] != "*" else [("name", 0.8)]:
            if column != "name" and len(words) > 1:
                continue
            found = db.execute(
                "SELECT rowid FROM routes_fts(?) LIMIT ?", (f"{column}: {query}", MOST_HOLDERS)
            ).fetchall()
            rarity = (
                log(1 + total / len(found)) / log(1 + total) if 0 < len(found) < MOST_HOLDERS else 0
            )
            for (route_id,) in found if rarity else ():
                held = weights[route_id]
                for word in words:
                    held[word] = max(
                        held.get(word, 0), worth * strength * rarity / len(words) ** 0.5
                    )
    scores = {route_id: _combined(held) for route_id, held in weights.items()}
    query = (
        "SELECT route_id, doc_id, named_periods, stated_periods FROM routes"
        " WHERE {} IN (SELECT value FROM json_each(?))"
    )
    if among is None:
        rows = db.execute(
            query.format("route_id"),
            (json.dumps(sorted(scores, key=lambda n: -scores[n])[:MOST_WEIGHED]),),
        )
    else:
        rows = db.execute(query.format("doc_id"), (json.dumps(among),))
    asked, matches = periods_in(question), []
    for route_id, doc_id, named, stated in rows:
        own, score = set((named or stated).split()), scores.get(route_id, 0.0)
        fit = _fit(asked, own) * (1 if named else 0.6)
        naming = {word for word, weight in weights[route_id].items() if weight > 0.25}
        matches.append(FileMatch(doc_id, (score + 0.1) * (1 + fit) - 0.1, naming, asked & own))
    return sorted(matches, key=lambda match: (-match.score, match.doc_id))


def _combined(weights: dict[str, float]) -> float:
    """Each further word counts for less, or a long question would match every long opening."""
    return sum(
        weight * 0.6**place for place, weight in enumerate(sorted(weights.values(), reverse=True))
    )


def _clues(question: str) -> list[tuple[str, list[str], float]]:
    """Each an FTS5 query, the words that it stands for, and how much they look like a name."""
    tokens = [
        (m[0], question[: m.start()].rstrip()[-1:] in ".?!:")
        for m in re.finditer(r"[^\W_]+", question[:2_000])
    ]
    is_cased = not (question.islower() or question.isupper())
    clues = {}
    for index, (token, opens) in enumerate(tokens):
        word = token.lower()
        if word in STOP_WORDS or is_period_word(word):
            continue
        is_name = (
            not is_cased or (not token.isalpha() and len(token) > 1) or not token[opens:].islower()
        )
        strength = 1.0 if is_name else 0.6 if token[0].isupper() else PLAIN_WORD
        if len(word) > 1:
            clues[f'"{word}"'] = [word], strength
        if is_name and len(word) > 2 and word.isalpha():  # a name cut short, or run into the next
            clues[f'"{word}"*'] = [word], strength
        for count in (2, 3, 4):
            run = [other.lower() for other, _ in tokens[index : index + count]]
            if len(run) == count and run[-1] != "s" and strength > PLAIN_WORD:
                clues[f'"{"".join(run)}"'] = run, strength
    return [(query, *clue) for query, clue in clues.items()]


def _fit(asked: set[str], own: set[str]) -> float:
    """A file for the latest year asked about is likeliest, since it also reports those before."""
    years, own_years = (sorted(int(p) for p in periods if p.isdigit()) for periods in (asked, own))
    quarters, own_quarters = ({p for p in periods if p[0] == "q"} for periods in (asked, own))
    fit = 0.3 * len({period for period in asked & own if "-" in period})
    if years and own_years:
        later = own_years[-1] - years[-1]
        if years[-1] in own_years:
            fit += 1
        elif set(years) & set(own_years):
            fit += 0.55
        elif later > 0:
            fit += max(0.1, 0.55 - 0.1 * later)
    elif years:
        fit += 0.4
    if own_quarters:
        fit += 0.35 if quarters & own_quarters else -0.3 if quarters else -0.15
    return fit
