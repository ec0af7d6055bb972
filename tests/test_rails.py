"""Caps, time-outs and a server that misbehaves."""

import time

import pytest

from rnsr_query import load_settings
from tests.model_server import cell, completion
from tests.test_answering import GOOD, QUESTION

MANY = cell(
    "replies = llm_map(['Say %d' % n for n in range(40)])\nprint(sum(r is None for r in replies))"
)


def slowly(seconds, reply):
    return lambda request: time.sleep(seconds) or reply


@pytest.mark.parametrize(
    ("prices", "cap"), [({"scripted": [0, 100]}, {"max_dollars": 2}), ({}, {"max_tokens": 30_000})]
)
def test_parallel_calls_cannot_pass_a_cap(matter, model, prices, cap):
    def at_its_limit(request):
        return completion("Yes") | {
            "usage": {"prompt_tokens": 5, "completion_tokens": request["max_completion_tokens"]}
        }

    model.script, model.otherwise = [MANY], at_its_limit
    answer = matter.ask(QUESTION, settings=load_settings(prices=prices, **cap))
    assert answer.status == "budget_exhausted" and next(iter(cap)) in answer.notes[0]
    assert 3 < answer.usage.sub_calls < 8 and answer.usage.output_tokens <= 30_000
    assert answer.usage.dollars <= 2 if prices else answer.usage.dollars is None


def test_sub_calls_are_capped_run_at_once_and_keep_their_order(matter, model):
    def echo(request):
        time.sleep(0.2)
        return request["messages"][0]["content"]

    both = cell(
        "print(llm_map([str(n) for n in range(32)]) == [str(n) for n in"
        " range(32)])\nllm_map(['x'] * 9)"
    )
    model.script = [both, *[echo] * 32, GOOD]
    settings = load_settings(max_sub_calls=40, cell_seconds=0.3)  # waiting is not the cell's time
    assert matter.ask(QUESTION, settings=settings).usage.sub_calls == 32
    assert "True" in model.told(-1) and "9 sub-calls, and 8 are left" in model.told(-1)


def test_retry_after_is_honoured_within_the_time(matter, model):
    model.headers, model.script = {"Retry-After": "1"}, [429, GOOD]
    started = time.monotonic()
    assert matter.ask(QUESTION).status == "verified" and time.monotonic() - started > 1
    model.headers, model.otherwise = {"Retry-After": "200"}, 429
    answer = matter.ask(QUESTION, settings=load_settings(max_seconds=100))
    assert (
        answer.status == "budget_exhausted"
        and "429" in answer.notes[0]
        and len(model.requests) == 3
    )


def test_a_server_that_hangs(matter, model):
    model.script = [slowly(5, GOOD), GOOD]
    assert matter.ask(QUESTION, settings=load_settings(model_seconds=0.5)).status == "verified"
    model.otherwise = slowly(60, GOOD)
    assert (
        matter.ask(QUESTION, settings=load_settings(max_seconds=0.5)).status == "budget_exhausted"
    )


def test_a_model_that_refuses_limits_and_temperature(matter, model):
    def strict(request):
        refused = request.keys() & {"temperature", "max_tokens", "max_completion_tokens"}
        return (400, f"Unsupported parameter: {refused.pop()}") if refused else GOOD

    model.otherwise = strict
    assert matter.ask(QUESTION).status == "verified"


@pytest.mark.parametrize("sandbox", ["auto", "monty"])
@pytest.mark.parametrize(
    ("amount", "status"), [("750,000", "recovered"), ("900,000", "unverified")]
)
def test_an_answer_left_in_a_variable_is_recovered_and_checked(
    matter, model, sandbox, amount, status
):
    model.otherwise = cell(
        f"answer = '£{amount}'\nquotes = ['agreement is limited to £750,000']\nverify(quotes)"
    )
    answer = matter.ask(QUESTION, settings=load_settings(sandbox=sandbox))
    assert (answer.status, answer.answer, len(model.requests)) == (status, f"£{amount}", 5)
    assert "nothing new" in model.told(2)


def test_a_known_model_has_a_price(matter, model):
    model.script = [GOOD]
    assert matter.ask(
        QUESTION, settings=load_settings(root_model="gpt-4o")
    ).usage.dollars == pytest.approx(0.00035)


def test_the_manifest_is_bounded_and_the_prompt_is_stable(build, model):
    files = {
        f"ordner-{n % 90}/契約書{'の' * 30}{n}.csv": f"品目{n},金額{n % 150}\nA,{n}\nB,2"
        for n in range(300)
    }
    corpus, model.otherwise = build(files), cell("search('x', rung=2)\nFINAL(None)")
    corpus.ask("One?"), corpus.ask("Two?")
    assert model.requests[0]["messages"][0] == model.requests[1]["messages"][0]
    assert len(corpus.overview().encode()) < 8_000
