"""Read the rows from top to bottom, keeping the likeliest readings side by side."""

from collections import Counter
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.tables.check.rows.asides import asides
from rnsr_pipeline.tables.check.rows.looks import Look, remainder
from rnsr_pipeline.tables.check.rows.moves import Move, Proposer
from rnsr_pipeline.tables.check.rows.plausibility import is_unmarked_copy
from rnsr_pipeline.tables.check.rows.stack import Node, pushed
from rnsr_pipeline.tables.check.rows.weights import DOUBT, WEIGHTS
from rnsr_pipeline.tables.check.sums import Series

WIDEST_LAG = 4.6  # a reading further behind the best is given up
MOST_READINGS, MOST_READINGS_OF_LONG = 16, 4
LEAST_TO_TRY = -2.6
DEFERRAL = 0.2  # by which a reading that waits ranks behind the one that did not
LONGEST_DEFERRAL = 60  # rows
RECENT_TOTALS = 4  # that a later total may use again


class Parse(Struct, eq=False):
    """One reading of the rows so far."""

    score: float = 0.0
    top: Node | None = None
    move: Move | None = None
    earlier: "Parse | None" = None  # as it was before that move
    habits: frozenset[str] = frozenset()  # what this table has been seen to do
    totals: tuple[Series, ...] = ()
    row: Look | None = None  # the last that changed what is open
    # Parents that it could have closed, and left open because their last part may go on.
    deferred: tuple[Move, ...] = ()

    @property
    def outlook(self) -> float:
        if not self.deferred:
            return self.score
        return self.score + sum(move.score - DEFERRAL for move in self.deferred)

    def moves(self) -> list[Move]:
        found, parse, parents = [], self, set[Look]()
        while parse.move and parse.earlier:
            if not (parse.move.role == "stated" and parse.move.look in parents):
                found.append(parse.move)
            parents |= {parse.move.look} if parse.move.role == "parent" else set()
            parse = parse.earlier
        return found[::-1]

    def roots(self) -> list[Node]:
        return self.top.last(self.top.depth) if self.top else []


def parse_rows(proposer: Proposer, looks: list[Look]) -> list[Parse]:
    """The best reading, and then any that are nearly as good."""
    lead = _lead_column(proposer, looks)
    aside, set_by_hand = (
        asides(proposer.sheet, looks, proposer.arithmetic),
        proposer.sheet.table.grid.kinds,
    )
    width = MOST_READINGS_OF_LONG if proposer.is_long else MOST_READINGS
    parses = [Parse()]
    for place, look in enumerate(looks):
        kind, following = set_by_hand.get(look.index), []
        for parse in parses:
            moves = [*proposer.below(look, parse.top, parse.totals), *aside.get(look, ())]
            moves = _allowed(kind, look, moves) if kind else _worth_trying(moves)
            if kind in (None, "item", "adjustment"):
                following.append(replace(parse, top=pushed(parse.top, look, lead), row=look))
            following += [_after(parse, move, lead, look) for move in moves]
        for parse in following:  # it grows as it is read, since one group may close another
            if parse.top and parse.top.below and parse.row is look and len(following) < 8 * width:
                closing = [
                    move
                    for move in _worth_trying(
                        [*proposer.above(parse.top), *proposer.restating(parse.top)]
                    )
                    if set_by_hand.get(move.look.index) != "item"
                ]
                following += [_after(parse, move, lead, look) for move in closing]
                if closing or parse.deferred:
                    _defer(parse, closing, looks[place : place + LONGEST_DEFERRAL], lead)
        parses = _likeliest(following, width) if len(following) > 1 else following
    parses += [
        _after(parse, move, lead, looks[-1])
        for parse in parses
        if parse.top and looks[0].index not in set_by_hand
        for move in proposer.over_all(parse.top)
    ]
    finished = sorted(
        (replace(p, score=p.score + _as_a_whole(p)) for p in parses), key=lambda p: -p.score
    )
    return [parse for parse in finished if parse.score > finished[0].score - DOUBT]


def _defer(parse: Parse, closing: list[Move], rows: list[Look], lead: int) -> None:
    """`rows` are the last that was read, which may have parts of its own, and those after it."""
    waiting = {
        m.look: m
        for m in parse.deferred
        if m.nodes[-1].look.index + LONGEST_DEFERRAL > rows[0].index
    }
    parents = [move for move in closing if move.role == "parent" and move.score > 0]
    if parents and rows[1:] and parse.top:
        own = rows[0].series.numbers.get(lead, 0)
        lines = (row for row in rows[1:] if not row.has("says_of_which"))
        sums = accumulate(row.series.numbers.get(lead, 0) for row in lines)
        has_parts = any(
            abs(so_far - n * own) < 0.001 * abs(own) for so_far in sums for n in (1, 2, 3)
        )
        if has_parts or rows[0].is_marked or parse.top.may_close_with(rows[1]) or rows[1].is_marked:
            waiting |= {move.look: move for move in parents}
    parse.deferred = tuple(waiting.values())


def _lead_column(proposer: Proposer, looks: list[Look]) -> int:
    filled = Counter(col for look in looks[:500] for col, n in look.series.numbers.items() if n)
    rates = proposer.sheet.ratio_columns
    return max(filled, key=lambda col: (col not in rates, filled[col], col), default=0)


def _worth_trying(moves: list[Move]) -> list[Move]:
    """Later rows can redeem a weak sum that passes, but seldom one that fails."""
    best = max((move.score for move in moves), default=0)
    return [
        move
        for move in moves
        if move.score > (LEAST_TO_TRY if move.fit and not move.fit.failed else max(0, best) - DOUBT)
    ]


def _allowed(kind: str, look: Look, moves: list[Move]) -> list[Move]:
    """What a row can still be, once a reviewer has given its kind."""
    if kind in ("total", "carried"):
        sums = [move for move in moves if move.role not in ("part", "memo", "codes")]
        return [*sums, Move("stated", look, -WIDEST_LAG / 2)]
    return [] if kind in ("item", "adjustment") else [Move("memo", look, 0)]


def _after(parse: Parse, move: Move, lead: int, row: Look) -> Parse:
    top, habits, totals, score = parse.top, parse.habits, parse.totals, move.score
    if move.nodes and top:
        closed, first = set(move.nodes), min(move.nodes, key=lambda node: node.depth)
        skipped = [node for node in top.last(top.depth - first.depth) if node not in closed]
        top = first.below
        for node in skipped:
            top = pushed(top, node.look, lead, node.first_row if node.is_total else None)
    if move.role == "sum" and (cols := move.look.totalled_later):
        for node in move.nodes:
            if not cols.isdisjoint(node.look.series.values):
                top = pushed(top, remainder(node.look, cols), lead)
    if move.role in ("sum", "parent", "product", "stated"):
        top = pushed(top, move.look, lead, move.nodes[0].first_row if move.nodes else move.look)
        top.stated = move.score if move.role == "stated" else None
        totals = (*totals[1 - RECENT_TOTALS :], move.look.series)
    if habit := _habit(move):
        score += _for_habit(habit, move) * (habit in habits)
        habits |= {habit}
    is_changed = top is not parse.top and move.role != "restated"
    taken = {node.look for node in move.nodes} if parse.deferred else set()
    deferred = tuple(m for m in parse.deferred if taken.isdisjoint(node.look for node in m.nodes))
    changed_at = row if is_changed else None
    return Parse(parse.score + score, top, move, parse, habits, totals, changed_at, deferred)


def _for_habit(habit: str, move: Move) -> float:
    if habit == "stated":
        return WEIGHTS["follows_a_stated_total"]
    terms = [node for node in move.nodes if node.look is not move.look]
    refund = -WEIGHTS["is_an_unmarked_copy"] * is_unmarked_copy(move.look, terms)
    return min(WEIGHTS["follows_an_unmarked_sum"], 0.3 - move.look.prior) + refund


def _habit(move: Move) -> str | None:
    """A table with one unmarked subtotal, or one total with no parts, is likely to have more."""
    if move.role == "stated":
        return None if move.look.has("says_only_total", "says_carried") else "stated"
    is_group = (
        move.role in ("sum", "parent") and move.fit and not (move.fit.failed or move.fit.subtracted)
    )
    if is_group and move.look.prior < -0.3 and move.nodes:
        first = move.nodes[0]
        is_whole = (
            first.starts_group or first.is_total or (move.role == "parent" and first.group_size < 3)
        )
        return move.role if is_whole else None
    return None


def _likeliest(parses: list[Parse], most: int) -> list[Parse]:
    parses.sort(key=lambda parse: -parse.outlook)
    distinct: dict[tuple[int, frozenset[str]], Parse] = {}
    for parse in parses:
        if parse.outlook < parses[0].outlook - WIDEST_LAG or len(distinct) == most:
            break
        distinct.setdefault((parse.top.key if parse.top else 0, parse.habits), parse)
    return list(distinct.values())


def lone_sum_in(parse: Parse) -> Move | None:
    """Its only sum, if that is unmarked and in one column. It may be a matching gift."""
    sums = [move for move in parse.moves() if move.role in ("sum", "parent")]
    is_lone = len(sums) == 1 and not sums[0].look.is_marked
    return sums[0] if is_lone and sums[0].fit and len(sums[0].fit.evidence) < 2 else None


def _as_a_whole(parse: Parse) -> float:
    sums = [move for move in parse.moves() if move.role in ("sum", "parent")]
    if all(move.look.is_marked for move in sums):
        return 0.0
    roots = parse.roots()
    if (lone := lone_sum_in(parse)) and lone.fit:
        is_a_pair = len(lone.fit.terms) == 2
        return (
            WEIGHTS["leaves_items_loose"] * (len(roots) > 1) + WEIGHTS["is_a_lone_pair"] * is_a_pair
        )
    if all(root.is_total for root in roots):
        return WEIGHTS["every_item_is_in_a_group"] * (len(sums) > 1)
    return WEIGHTS["leaves_items_loose"]
