"""What it costs a sum to subtract rows or to fail, given how its row looks. None rules it out."""

from collections.abc import Sequence

from rnsr_pipeline.tables.check.rows.arithmetic import Fit
from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.rows.stack import Node
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS

MAY_SUBTRACT = -1.7  # a row whose looks weigh this much may subtract a few rows
RESULT = -0.4  # and one that weighs this much may be any combination of the rows before
MOST_SUBTRACTED = 3
ROUNDED_EVIDENCE = 2.0  # digits that a doubtful sum needs, if it holds only within rounding
_PLAINLY = ("says_only_total", "says_carried", "has_sum_formula")
_NAMED = ("says_total", "says_all_at_an_end")


def for_subtracting(look: Look, fit: Fit) -> float | None:
    unannounced = sum(not term.deducted for term in fit.subtracted)
    if not unannounced:
        return WEIGHTS["deducts_as_labelled"] * bool(fit.subtracted)
    # "The whole, less all its parts but the last" is the last part, and no total.
    if look.prior < MAY_SUBTRACT or (look.prior < RESULT and unannounced > MOST_SUBTRACTED):
        return None
    if fit.failed:
        is_shown = len(fit.failed) <= 1 + fit.passes and all(o.is_slip for o in fit.failed)
    else:
        is_exact = all(outcome.is_exact for outcome in fit.outcomes)
        is_shown = is_exact or sum(fit.evidence.values()) >= ROUNDED_EVIDENCE
    is_called_a_total = look.has("says_only_total", "says_total")
    cost = WEIGHTS["subtracts"] + WEIGHTS["subtracts_unannounced"] * is_called_a_total
    return cost if is_shown else None


def for_failing(look: Look, fit: Fit, nodes: Sequence[Node], is_expected: bool) -> float | None:
    if not (fit.passes or is_expected):
        return None
    is_cut_off = look.opens_section and not fit.passes
    is_named, is_slip = look.has(*_NAMED), len(fit.failed) == 1 and fit.failed[0].is_slip
    is_just_out = is_slip and is_expected and fit.failed[0].is_exact_slip and len(fit.terms) > 1
    if look.has(*_PLAINLY):
        ends_a_list = is_expected and len(fit.terms) > 1 and not is_just_out
        return (
            WEIGHTS["slips_in_its_own_group"] * is_just_out
            + WEIGHTS["fails_as_a_plain_total"] * ends_a_list
        )
    if mixes_precisions(fit) or not (is_named or all(o.printed and o.computed for o in fit.failed)):
        return None
    if len(fit.terms) == 1 and not (look.has("says_all_at_an_end") or (is_named and fit.passes)):
        return None
    is_lone = is_expected and len(fit.outcomes) == 1
    closes = look.has("says_balance") and any(n.look.has("says_balance") for n in nodes[:1])
    features = {
        "fails_unnamed": not (is_slip or is_named),
        "slips_in_a_named_result": is_lone and is_slip and look.has("says_result"),
        "slips_in_its_own_group": is_just_out and (is_named or fit.passes),
        "fails_at_the_end": is_named and look.has("is_last") and fit.outweighs,
        "fails_across_a_heading": is_cut_off,
        "closes_an_opening_balance": closes and is_expected and look.has("is_last"),
    }
    return sum(WEIGHTS[name] for name, holds in features.items() if holds)


def is_only_rounding(look: Look, fit: Fit) -> bool:
    """Whether an unmarked row agrees with a few small figures just because they are rounded."""
    if look.is_marked or all(outcome.is_exact for outcome in fit.outcomes):
        return False
    return len(fit.terms) == 1 or sum(fit.evidence.values()) < ROUNDED_EVIDENCE


def is_unmarked_copy(look: Look, terms: Sequence[Node]) -> bool:
    """Two like items are common. Only the rest of the table can show that one is a subtotal."""
    return len(terms) == 1 and not terms[0].is_total and look.prior < WEIGHTS["any_row"] + 0.6


def mixes_precisions(fit: Fit) -> bool:
    """Whether amounts per share would be added to whole millions."""
    col = fit.failed[0].position
    rows = (fit.total, *(term for term, _ in fit.terms))
    values = [row.values[col] for row in rows if row.numbers.get(col)]
    fine = [abs(value.number or 0) for value in values if value.decimals > 1]
    coarse = [abs(value.number or 0) for value in values if value.decimals < 2]
    return bool(fine and coarse) and 10 * max(fine) < max(coarse)
