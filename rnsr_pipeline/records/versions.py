"""Link documents that share most of their wording, such as a draft and the signed copy."""

from collections import Counter, defaultdict
from heapq import nsmallest

from rnsr_pipeline.records.profile import SKETCH_SIZE, Profile

LEAST_SHARED = 0.7  # of the two documents' runs of words
COMMONEST_RUN = 50  # documents; a run in more is boilerplate, and is not looked up


def link_versions(profiles: dict[str, Profile]) -> dict[str, str]:
    """For each later version, the id of the earliest."""
    holders: dict[int, list[str]] = defaultdict(list)
    earliest: dict[str, str] = {}
    for doc_id, profile in sorted(
        profiles.items(), key=lambda item: (item[1].date or "9", item[0])
    ):
        met = Counter(other for run in profile.sketch for other in holders[run])
        for other, count in met.most_common(5):
            if count > SKETCH_SIZE / 8 and _are_versions(profile, profiles[other]):
                earliest[doc_id] = earliest.get(other, other)
                break
        for run in profile.sketch:
            holders[run] += [doc_id] * (len(holders[run]) < COMMONEST_RUN)
    return earliest


def _are_versions(a: Profile, b: Profile) -> bool:
    if any(b.numbers.get(label, number) != number for label, number in a.numbers.items()):
        return False  # two invoices on one template
    if name_other_parties(a, b):
        return False
    least = nsmallest(SKETCH_SIZE, {*a.sketch, *b.sketch})
    return len(set(a.sketch).intersection(b.sketch, least)) >= LEAST_SHARED * len(least)


def name_other_parties(a: Profile, b: Profile) -> bool:
    """Whether each has a name that the other lacks, as two people's copies of one form do."""

    def has_own(names: list[str], others: list[str]) -> bool:
        known = {word for name in others for word in name.split()}
        return any(not known.issuperset(name.split()) for name in names)

    return has_own(a.names, b.names) and has_own(b.names, a.names)
