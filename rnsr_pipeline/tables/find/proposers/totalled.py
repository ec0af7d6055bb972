"""A printed total, and the amounts in one column that add up to it."""

from collections import defaultdict
from collections.abc import Iterator

from rnsr_pipeline.tables.find.amounts import Amount, is_alike

LEAST_UNLABELLED_TERMS = 3  # fewer add up to some figure or other by chance
MOST_STARTS = 40  # tried in one column


class Totals:
    """Every printed amount, by its value."""

    def __init__(self, amounts: list[Amount]) -> None:
        self._printed: dict[int, list[Amount]] = defaultdict(list)
        for amount in amounts:
            self._printed[amount.cents].append(amount)

    def runs_in(self, items: list[Amount]) -> Iterator[list[Amount]]:
        """The longest stretches of the items that add up to a printed amount."""
        breaks = [n for n in range(1, len(items)) if _may_part(items[n - 1], items[n])]
        done = 0
        for start in [0, *breaks[:MOST_STARTS]]:
            if start < done:
                continue
            running, position = 0, start
            for end in [*(n for n in breaks if n > start), len(items)]:
                added = sum([item.cents for item in items[position:end]])
                if (
                    not added
                    and done == position > start
                    and not is_alike(items[start], items[end - 1])
                ):
                    break
                running, position = running + added, end
                is_whole = end - start == len(items)
                if running in self._printed and self._proves(running, items[start:end], is_whole):
                    done = end
            if done > start:
                yield items[start:done]

    def is_labelled(self, run: list[Amount]) -> bool:
        """Whether the amount that a run adds up to is called a total."""
        return any(total.is_total for total in self._printed[sum(item.cents for item in run)])

    def _proves(self, cents: int, run: list[Amount], is_whole: bool) -> bool:
        terms = sum(bool(item.cents) for item in run)
        first, last = run[0].place, run[-1].place
        apart = [total for total in self._printed[cents] if not first <= total.place <= last]
        if not cents or terms < 2:
            return False
        near = [t for t in apart if first[0] <= t.page.number <= last[0] + 1]
        needs_label = terms < LEAST_UNLABELLED_TERMS or not is_whole
        return any(total.is_total or not needs_label for total in near)


def _may_part(a: Amount, b: Amount) -> bool:
    """Whether one table could end with an amount, and another begin with the next."""
    return a.page is not b.page or (b.index > a.index + 1 and not is_alike(a, b))
