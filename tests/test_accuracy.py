"""No fall in accuracy on generated tables.

`python -m tests.generator plain 0 240 -v` gives these figures and lists each miss. When one of
them improves, move its floor up to it.
"""

import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from rnsr_query import open_corpus
from tests.conftest import ROOT, shared_corpus
from tests.generator import report
from tests.generator.samples import make_sample
from tests.generator.scoring import cell_share, count, score_corpus

SEEDS = range(240)


class Floor(NamedTuple):
    right_sums: int
    most_silent: int
    cell_share: float


# Of the 240 tables, 90 are in PDF and 30 in each other format.
FLOORS = {
    "overall": Floor(right_sums=239, most_silent=0, cell_share=0.9993),
    "pdf": Floor(right_sums=89, most_silent=0, cell_share=0.9982),
    "xlsx": Floor(right_sums=30, most_silent=0, cell_share=1),
    "csv": Floor(right_sums=30, most_silent=0, cell_share=1),
    "docx": Floor(right_sums=30, most_silent=0, cell_share=1),
    "html": Floor(right_sums=30, most_silent=0, cell_share=1),
    "md": Floor(right_sums=30, most_silent=0, cell_share=1),
}

PRINT_DIGESTS = """
from hashlib import sha256
from tests.generator.contents import SETS
from tests.generator.samples import make_sample

for name in SETS:
    for seed in range(16):
        sample = make_sample(name, seed, misprint=seed >= 8)
        print(sha256(sample.content).hexdigest(), sample.table.sums, sorted(sample.features))
"""


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    return scored(tmp_path_factory, [make_sample("plain", seed) for seed in SEEDS])[1]


@pytest.mark.parametrize("group", FLOORS)
def test_plain_tables_are_read_no_worse(scores, group):
    scores = [score for score in scores if group in ("overall", score.sample.format)]
    floor, misses = FLOORS[group], report.misses(scores)
    assert count(scores, "right") >= floor.right_sums, misses
    assert count(scores, "silent") <= floor.most_silent, misses
    assert cell_share(scores) >= floor.cell_share, misses


def scored(tmp_path_factory, samples):
    files = {sample.name: sample.content for sample in samples}
    path = shared_corpus(tmp_path_factory, files)
    return path, score_corpus(path, samples)


def test_no_sum_tree_is_silently_wrong(tmp_path_factory):
    _, scores = scored(tmp_path_factory, [make_sample("sum_trees", seed) for seed in SEEDS])
    assert count(scores, "right") == len(SEEDS), report.misses(scores)


def test_no_heading_excuses_a_misprinted_total(tmp_path_factory):
    verdicts = []
    for heading in (None, "Term loans", "Average price"):
        samples = [make_sample("sum_trees", seed, True, heading) for seed in range(80)]
        path, scores = scored(tmp_path_factory, [s for s in samples if "misprint" in s.features])
        assert count(scores, "silent") == 0, report.misses(scores)
        with open_corpus(path) as corpus:
            verdicts.append(corpus.sql("SELECT table_name, trust FROM source_tables").rows)
    failing = [{name for name, trust in found if trust == "untrusted"} for found in verdicts]
    assert failing[0] == failing[1] == failing[2]
    assert len(failing[0]) > 0.9 * len(verdicts[0])


def test_a_seed_gives_the_same_file_and_truth_in_any_process():
    def digests(hash_seed, time_zone):
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "TZ": time_zone}
        command = [sys.executable, "-c", PRINT_DIGESTS]
        return subprocess.check_output(command, cwd=ROOT, env=env, text=True).splitlines()

    first = digests("1", "UTC0")
    assert first == digests("2", "JST-9")
    assert len(set(first)) == 32
