"""The rows that no total has taken yet. Readings share what they have in common."""

from collections.abc import Iterator

from msgspec import Struct

from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.sums import SLACK, half_unit

MOST_HEADS = 10  # rows at the starts of groups, which a long table's parents are looked for among
MOST_GROUPS = 6  # that one total is expected to span


class Node(Struct, eq=False):
    look: Look
    below: "Node | None"
    is_total: bool
    first_row: Look  # of all that it stands for
    lead: int  # the column that `sum` is of
    number: float
    sum: float  # of this and all below it
    rounding: float  # how far rounding can have moved that
    depth: int
    key: int  # the same for the same open rows
    group: "Node | None" = None  # the first after the last total or heading
    section: "Node | None" = None  # the first after the last heading
    heads: tuple["Node", ...] = ()
    stated: float | None = None  # its score as a total with no parts, which may yet follow

    @property
    def starts_group(self) -> bool:
        return self.group is self

    @property
    def group_size(self) -> int:
        return self.depth - (self.group or self).depth + 1

    @property
    def section_size(self) -> int:
        return self.depth - (self.section or self).depth + 1

    def last(self, count: int) -> list["Node"]:
        """In the order of the rows."""
        nodes: list[Node] = []
        node: Node | None = self
        while node and len(nodes) < count:
            nodes.append(node)
            node = node.below
        return nodes[::-1]

    def _under_groups(self) -> Iterator["Node | None"]:
        """What lies under each run of open rows that a total might be expected to take."""
        node: Node | None = self
        for _ in range(MOST_GROUPS):
            if node is None:
                break
            node = node.below if node.is_total else (node.group or node).below
            yield node
        yield (self.section or self).below
        yield None

    def group_sizes(self) -> list[int]:
        return sorted(
            {self.depth - (under.depth if under else 0) for under in self._under_groups()}
        )

    def _matches(self, look: Look, under: "Node | None") -> bool:
        if not (value := look.series.values.get(self.lead)):
            return False
        so_far, rounding = (under.sum, under.rounding) if under else (0.0, 0.0)
        margin = half_unit(value) + self.rounding - rounding + SLACK * abs(self.sum)
        return abs(self.sum - so_far - (value.number or 0)) <= margin

    def may_close_with(self, look: Look) -> bool:
        """A quick test in one column of whether a row is the total of any whole groups."""
        if self.depth == self.group_size:
            return self._matches(look, None)
        return any(self._matches(look, under) for under in self._under_groups())

    def adds_up_to(self, look: Look, count: int) -> bool:
        unders = (u for u in self._under_groups() if (u.depth if u else 0) == self.depth - count)
        return self._matches(look, next(unders))

    def possible_parents(self, reach: int) -> list["Node"]:
        """Open items that equal the sum of the rows after them, in one column."""
        candidates = dict.fromkeys([*self.last(reach), *self.heads]) if reach else self.heads
        margin = self.rounding + 0.5 + SLACK * abs(self.sum)
        near = [n for n in candidates if abs(self.sum - n.sum - n.number) <= margin]
        free = [n for n in near if n is not self and (not n.is_total or n.stated is not None)]
        return [n for n in free if self._matches(n.look, n)]

    def halves_at(self, count: int) -> bool:
        """Whether the last so many open rows add up to the same as all the others."""
        under = next((u for u in self._under_groups() if u and u.depth == self.depth - count), None)
        margin = self.rounding + SLACK * abs(self.sum)
        return bool(under and under.sum and abs(self.sum - 2 * under.sum) <= margin)


def pushed(below: Node | None, look: Look, lead: int, first_row: Look | None = None) -> Node:
    """With a `first_row`, it is a total."""
    value, first = look.series.values.get(lead), first_row or look
    number, rounding = (value.number or 0.0, half_unit(value)) if value else (0.0, 0.0)
    node = Node(look, below, bool(first_row), first, lead, number, number, rounding, 1, 0)
    if below:
        node.sum, node.rounding = below.sum + number, below.rounding + rounding
        node.depth, node.heads = below.depth + 1, below.heads
    node.key = hash((below.key if below else 0, look.series.index, node.is_total))
    node.section = below.section if below and not first.opens_section else node
    node.group = below.group if below and not (below.is_total or first.opens_section) else node
    if node.group_size <= 3 and (not node.is_total or first is look):
        node.heads = (*node.heads[:2], *node.heads[2:][3 - MOST_HEADS :], node)
    return node
