"""Short ids, and arithmetic that the parent does on them."""

import json
from pathlib import Path

import pytest

from rnsr_query import open_corpus
from tests.claims import FOLDER
from tests.conftest import shared_corpus
from tests.model_server import cell

LOOK_UP = """
def ids(label):
    return [f["id"] for f in figures(f"SELECT value FROM facts WHERE row_label = '{label}'")]
rev, (a, b) = ids("Turnover")[0], ids("Total assets")
"""
RATIO = 'made = calc("rev / ((a + b) / 2)", rev=rev, a=a, b=b)'


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with open_corpus(shared_corpus(tmp_path_factory, FOLDER / "drive")) as opened:
        yield opened


def test_a_calculation_is_evidence_that_is_saved_rechecked_and_replayed(corpus, rnsr, model):
    final = "FINAL(f\"Asset turnover was {made['value']:.2f} in 2025, on sales of €8.6m.\")"
    model.script = [cell(f"{LOOK_UP}calc('a - b', a=a, b=b)\n{RATIO}\n{final}")]
    saved = rnsr("query", corpus.path, "What was asset turnover?", "--json").stdout
    answer = json.loads(saved)
    (made,) = answer["calculations"]
    assert (answer["status"], made["value"]) == ("verified", 8642 / 4370)
    assert [(o["place"]["quote"], o["label"], o["unit"]) for o in made["operands"]][:2] == [
        ("8,642", "Turnover, 2025", "EUR thousands"),
        ("4,325", "Total assets, 2025", "EUR thousands"),
    ]
    assert corpus.replay(answer["trajectory"]) == []
    for old, new in [("", ""), ("/ 2)", "/ 3)"), ('"8,642"', '"8,643"'), ("1.977", "1.978")]:
        Path("answer.json").write_text(saved.replace(old, new, 1))
        assert rnsr("verify", "answer.json", corpus.path).exit_code == bool(old)


def test_figures_in_prose_come_from_a_hit_and_keep_their_units(corpus, repl):
    shown = repl(
        corpus.path,
        "hit = search('bank loan carries interest', doc='accounts_2025')[0]\n"
        "by_value = {f['value']: f for f in figures(hit['id'])}\n"
        "yearly = calc('loan * rate', loan=by_value[1.2], rate=by_value[5.5]['id'])\n"
        "print(yearly, calc(yearly['id'] + ' / 12'))\n"
        "print(calc('a - b', a=by_value[3.8], b=by_value[2.9]))",
        "FINAL('Interest is €5,500 a month, and returns fell by 0.9 points.', [hit['id']])",
    )
    assert "{'id': 'c1', 'value': 66000.0, 'unit': 'EUR'} {'id': 'c2', 'value': 5500.0" in shown
    assert "'value': 0.009" in shown and "Status: verified" in shown


def test_a_figure_is_quoted_by_its_id(corpus, repl):
    shown = repl(corpus.path, f"{LOOK_UP}FINAL('€8,642 thousand', [rev])")
    assert "Status: verified" in shown and "| Turnover | 8,642 | 7,905 | 8,110 |" in shown


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("calc('a + 900', a=a)", "900 is typed"),
        ("calc('a + b', a=a, b=4415)", "not a typed number"),
        ("calc('2 * 3')", "uses no figure"),
        ("calc('a + c', a=a)", "c is not given"),
        ("calc('a + f999', a=a)", "f999 is not the id"),
        ("calc('a / (b - b)', a=a, b=b)", "divide by zero"),
        ("calc('a ** b ** b', a=a, b=b)", "has no value"),
        ("calc('a.real', a=a)", "calc takes"),
        ("calc('a + r', a=a, r={'doc': 'lease_signed', 'text': 'rent is £4,250'})", "EUR and GBP"),
        ("calc('r', r='increased from £500 to £1,250')", "this quote has £500, £1,250"),
        (f"{RATIO}\nFINAL('It was 1.98 in 2024')", "not for 2024"),
        ("calc('a - b', a=a, b=b)\nFINAL('Total assets rose by €90,000')", "shows a fall"),
        (f"{RATIO}\nFINAL('Tern Cycles')", "no evidence"),
    ],
)
def test_a_calculation_proves_only_what_it_computes(corpus, repl, code, why):
    shown = repl(corpus.path, LOOK_UP + code)
    assert why in shown and "Status: verified" not in shown


def test_an_answer_from_elsewhere_may_bring_its_calculation(corpus):
    quote = {"text": "increased from £500 to £1,250"}
    calc = {"new / old - 1": {"new": quote | {"figure": "1,250"}, "old": quote | {"figure": "500"}}}
    assert corpus.verify("The excess rose by 150%.", calc=calc).status == "verified"
    assert corpus.verify("The excess fell by 150%.", calc=calc).status == "unverified"


def test_a_run_from_before_hits_had_ids_replays(corpus, model):
    model.script = [cell("print(list(search('rent')[0])[:2])"), cell("FINAL(None)")]
    path = Path(corpus.ask("Who is the insurer?").trajectory)
    recorded = path.read_text().replace(', "hits_have_ids": true', "")
    path.write_text(recorded.replace("['id', 'path']", "['path', 'doc_id']"))
    assert corpus.replay(path) == []
