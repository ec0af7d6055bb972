"""Choose a document's lines, subtotal and total together, by what proves what."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import log

from rnsr_pipeline.records.trade.adjustments import MOST_TERMS, Way, may_close, ways_from
from rnsr_pipeline.records.trade.amounts import SIGNS, TOTALS, Amount, Role
from rnsr_pipeline.records.trade.columns import AMOUNT_HEADINGS, Headings, Run, propose_runs
from rnsr_pipeline.records.weights import LINES, TOTAL, Features, weigh

MOST_RUNS, MOST_SUBTOTALS, MOST_TOTALS = 6, 6, 12  # of the candidates, the best are combined
USUAL_TERMS = 3  # the more there are, the likelier that they add up by chance
LARGEST_UNSTATED_ROUNDING = 2  # cents, between a sum of rounded figures and its printed total


@dataclass
class Reading:
    run: Run | None
    subtotal: int | None  # in cents
    printed_subtotal: Amount | None
    way: Way | None  # from the subtotal to the total; None if nothing leads there
    total: Amount
    features: Features = field(default_factory=dict)
    score: float = 0.0
    unexplained: list[Amount] = field(default_factory=list)  # other amounts that are called totals


class Totals:
    def __init__(
        self, amounts: list[Amount], headings: Headings, rates: list[tuple[Role, float]]
    ) -> None:
        self.amounts, self.headings, self.rates = amounts, headings, rates
        self.by_value: dict[int, list[Amount]] = defaultdict(list)
        self.by_role: dict[str, set[int]] = defaultdict(set)
        for amount in amounts:
            self.by_value[amount.cents].append(amount)
            self.by_role[amount.role].add(abs(amount.cents))
        self.called_total = [amount for amount in amounts if amount.role in TOTALS]
        best: dict[int, Amount] = {}
        for amount in sorted(self.called_total, key=self._own_score, reverse=True):
            best.setdefault(amount.cents, amount)
        self.likeliest = list(best.values())[:MOST_TOTALS]

    def readings(self) -> list[Reading]:
        """The best first."""
        self.runs = sorted(propose_runs(self.amounts, self.headings), key=run_score, reverse=True)
        found = [Reading(None, None, None, None, total) for total in self.likeliest]
        printed = [run for run in self.runs if run.printed][:MOST_RUNS]
        for run in printed + [run for run in self.runs if not run.printed][: MOST_RUNS // 2]:
            found += self._from(run, run.cents, run.printed)
        openers = sorted(self.likeliest, key=lambda amount: amount.role in ("total", "due"))
        for amount in openers[:MOST_SUBTOTALS] + self._unlabelled_subtotals():
            found += self._from(None, amount.cents, amount)
        for reading in found:
            reading.features = self._features(reading)
            reading.score = weigh(reading.features, TOTAL)
        return sorted(found, key=lambda reading: -reading.score)

    def _unlabelled_subtotals(self) -> list[Amount]:
        """Those that stand right before an adjustment, as one whose label was not read does."""
        pairs = pairwise(self.amounts)
        found = [
            a for a, b in pairs if not a.role and a.decimals and (b.role in SIGNS or b.cents < 0)
        ]
        return found[-MOST_RUNS // 2 :]

    def _from(self, run: Run | None, cents: int, printed: Amount | None) -> Iterator[Reading]:
        lines = run.lines if run else []
        others = [amount for amount in self.amounts if not (run and run.surrounds(amount))]
        outside = set(others)
        ways = ways_from(cents, printed or lines[-1], others, self.rates)
        for reached in ways.keys() & self.by_value.keys():
            way = ways[reached]
            closing = [
                amount
                for amount in self.by_value[reached]
                if amount in outside
                and amount.role in (*TOTALS, "")
                and (may_close(way, amount) or (not way and amount is printed))
            ]
            if closing and (way or (run and printed)):
                yield Reading(run, cents, printed, way, max(closing, key=self._own_score))
        for total in self.likeliest:
            if total.cents in ways or total not in outside or not (run or printed is not total):
                continue
            near = range(-LARGEST_UNSTATED_ROUNDING, LARGEST_UNSTATED_ROUNDING + 1)
            rounded = [ways[total.cents + off] for off in near if total.cents + off in ways]
            if rounded and may_close(rounded[0], total) and not total.form.page.is_scan:
                yield Reading(run, cents, printed, rounded[0], total)
            elif run and printed and printed.role:
                yield Reading(run, cents, printed, None, total)

    def _own_score(self, total: Amount) -> float:
        return weigh(self._label_features(total), TOTAL) + total.order * 1e-6

    def _label_features(self, total: Amount) -> Features:
        has = total.meaning.has
        return {
            f"called_{total.role or 'nothing'}": 1,
            "says_final": has("grand", "including", "invoice", "rounding", "current"),
            "unknown_words": min(total.meaning.unknown, 3),
            "in_text": total.is_in_text,
            "whole_number": not total.decimals and not total.unit,
            "zero": total.cents == 0,
        }

    def _features(self, reading: Reading) -> Features:
        run, way, total = reading.run, reading.way, reading.total
        size = abs(total.cents)
        reading.unexplained = self._unexplained(reading)
        later = [a for a in reading.unexplained if a.order > total.order or a.role == "due"]
        terms = way or ()
        steps = list(accumulate((t.cents for t in terms), initial=reading.subtotal or 0))
        paid_last = bool(terms) and not terms[-1].role and abs(steps[-1]) < abs(steps[-2])
        return self._label_features(total) | {
            "lines": run_score(run) if run else 0,
            "adjusted": bool(terms),
            "labelled_terms": sum(bool(term.role and term.amount) for term in terms),
            "tax_is_left_over": self._is_taxed_after(reading),
            "discount_is_left_over": total.role in ("gross", "subtotal")
            and any(
                amount.role == "discount" and amount.cents and not amount.is_in_text
                for amount in self.amounts[total.order + 1 : total.order + 2]
            ),
            "subtotal_has_no_label": not run
            and bool(terms)
            and not getattr(reading.printed_subtotal, "role", ""),
            "withholds": any(term.role == "withheld" for term in terms),
            "many_terms": max(0, len(terms) - USUAL_TERMS),
            "includes_its_tax": run is not None
            and abs(run.lines[-1].cents) not in self.by_role["tax"]
            and way is not None
            and all(term.role != "tax" for term in terms)
            and self.includes_tax(steps),
            "unlabelled_terms": sum(not term.role for term in terms),
            "terms_from_rates": sum(term.amount is None for term in terms),
            "a_cent_out": way is not None and steps[-1] != total.cents,
            "nothing_leads_to_it": way is None and run is not None,
            "subtotal_called_total": bool(terms and not run)
            and getattr(reading.printed_subtotal, "role", "") in ("total", "due"),
            "deducts_a_payment": paid_last and total.role == "due" and steps[-2] in self.by_value,
            "tender_less_change": self.is_tendered(size),
            "paid_in_full": size in self.by_role["paid"] | self.by_role["tendered"],
            "printed_again": (1 + total.form.page.is_scan)
            * min(3, len(self.by_value[total.cents]) - 1),
            "later_totals_unexplained": min(2, len({amount.cents for amount in later})),
            "other_totals_unexplained": min(3, len({a.cents for a in reading.unexplained})),
        }

    def _is_taxed_after(self, reading: Reading) -> bool:
        total = reading.total
        if total.role not in ("subtotal", "net") or any(t.role == "tax" for t in reading.way or ()):
            return False
        if total.cents in self.by_role["paid"] | self.by_role["tendered"] or self.is_tendered(
            total.cents
        ):
            return False
        return any(
            amount.role == "tax"
            and amount.cents
            and not amount.meaning.has("including", "of_which")
            for amount in self.amounts[total.order + 1 : total.order + 4]
        ) and not self.includes_tax([total.cents])

    def includes_tax(self, steps: list[int]) -> bool:
        """Whether a printed tax and a printed net amount make up one of these."""
        taxes = {*self.by_role["tax"], sum(self.by_role["tax"])} - {0}
        nets = self.by_role["net"] | self.by_role["subtotal"] | self.by_role["base"]
        return any(abs(cents) - tax in nets for cents in steps for tax in taxes)

    def is_tendered(self, cents: int) -> bool:
        """Whether what was handed over, less the change, comes to this."""
        given = self.by_role["tendered"] | self.by_role["paid"]
        return any(change and cents + change in given for change in self.by_role["change"])

    def _unexplained(self, reading: Reading) -> list[Amount]:
        total, terms = abs(reading.total.cents), reading.way or ()
        known = {total, abs(reading.subtotal or 0), 0}
        partial = [reading.subtotal or 0]
        for term in terms:
            partial += [cents + term.cents for cents in partial]
        known |= {abs(cents) for cents in partial}
        taxes = {abs(term.cents) for term in terms if term.role == "tax"} | self.by_role["tax"]
        known |= {
            whole - tax - rounding
            for whole in (total, abs(reading.subtotal or 0))
            for tax in (*taxes, sum(self.by_role["tax"]))
            for rounding in (0, *self.by_role["rounding"], *(-r for r in self.by_role["rounding"]))
        }
        known |= {abs(term.cents) for term in terms} | {sum(abs(term.cents) for term in terms)}
        return [
            amount
            for amount in self.called_total
            if abs(amount.cents) not in known
            and not (reading.run and reading.run.surrounds(amount))
            and not amount.is_in_text
            and (amount.decimals or amount.unit or not reading.total.decimals)
            and not self.is_balance(amount, total)
            and not (amount.role in ("net", "gross", "subtotal") and abs(amount.cents) < total)
        ]

    def is_balance(self, amount: Amount, total: int) -> bool:
        """Whether it is what is left to pay, after payments and with earlier debts."""
        paid = self.by_role["paid"] | self.by_role["tendered"]
        if amount.meaning.has("balance") and 0 <= amount.cents < total:
            return True
        if amount.role == "due":
            paid |= self.by_role[""]
        # What is brought forward from a page stands before the total, and an old debt after it.
        later = self.amounts[self.by_value[total][0].order :] if self.by_value.get(total) else ()
        debts = [each.cents for each in later if each.role == "carried"]
        return any(
            total + debt - amount.cents in (*paid, sum(self.by_role["paid"]), 0)
            for debt in (0, *self.by_role["previous"], *debts)
        )


def run_score(run: Run) -> float:
    heading, lines, printed = run.heading, run.lines, run.printed
    count, last = sum(bool(line.cents) for line in lines), lines[-1]
    names_amount = bool(heading and heading.has(*AMOUNT_HEADINGS))
    # The more other words a label has, the likelier that it describes a line.
    called = [(line.role, 1 / (1 + line.meaning.unknown)) for line in lines if line.role]
    is_described = bool(last.label) and last.role != "discount"
    features = {
        "add_up": bool(printed),
        "several": bool(printed) and count > 1,
        "how_many": min(log(max(1, count)), 3),
        "sum_has_no_label": bool(printed and not printed.role),
        "left_out": run.left_out / (run.left_out + len(lines)),
        "listed": run.is_listed,
        "headed_amount": names_amount,
        "headed_otherwise": bool(heading and heading.has("quantity", "tax", "discount"))
        and not names_amount,
        "goes_past_a_subtotal": goes_past_a_subtotal(run),
        "ends_in_a_deduction": last.cents * run.cents < 0 and (len(lines) == 2 or not is_described),
        "after_their_sum": bool(printed and printed.order < lines[0].order)
        * (1 + 2 * (count < 2 and not run.is_listed)),
        "called_adjustments": sum(sure**2 for role, sure in called if role in SIGNS) / len(lines),
        "called_otherwise": sum(sure for role, sure in called if role not in SIGNS) / len(lines),
        "whole_numbers": not any(line.decimals or line.unit for line in lines),
        "no_words": not any(line.label for line in lines),
    }
    return weigh(features, LINES)


def goes_past_a_subtotal(run: Run) -> bool:
    """Whether it takes for lines what a block of totals adds or takes away."""
    sums = [amount.order for amount in run.section_totals if amount.role in TOTALS]
    if not sums:
        return False
    after = [line for line in run.lines[-MOST_TERMS:] if line.order > sums[-1]]
    before = [line for line in run.lines[:MOST_TERMS] if line.order < sums[0]]
    return any(
        line.role in (*SIGNS, "base") or line.cents * run.cents < 0 for line in after
    ) or any(line.role == "tax" and not line.meaning.unknown for line in before)
