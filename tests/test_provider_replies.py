"""Replies, errors, usage and prices, in the forms that providers give them."""

import json

import anyio
import pytest
from mcp import Client
from pydantic import BaseModel

from rnsr_query import load_settings
from rnsr_query.cli.mcp_server import build_server
from rnsr_query.errors import BudgetExhausted, ModelError
from rnsr_query.models import gateway as gateway_module
from rnsr_query.models.gateway import gateway_for
from rnsr_query.models.prices import price_of
from rnsr_query.models.thinking import without_thinking
from tests.model_server import cell, completion, typed
from tests.providers import gemini_error, openrouter_error, refusal

LEASE = {"lease.txt": "The tenant may leave on ninety days' notice."}
FINAL = cell("FINAL('Ninety days', quotes=['leave on ninety days'])")
HELLO = [{"role": "user", "content": "Hello"}]


class Ids(BaseModel):
    ids: list[int]


def gateway(**flags):
    return gateway_for(load_settings(**flags))


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(gateway_module, "sleep", (taken := []).append)
    return taken


@pytest.mark.parametrize("opening", ["<think>\n", ""])
def test_code_in_reasoning_is_not_run_or_sent_back(build, model, opening):
    draft = cell("print('first thought')")
    model.script = [f"{opening}Perhaps:\n{draft}\n</think>\n\n{cell('print(6 * 7)')}", FINAL]
    assert build(LEASE).ask("Notice?").status == "verified"
    assert "42" in model.told(1) and "first thought" not in json.dumps(model.requests[1])


@pytest.mark.parametrize("opening", ["<think>\n", ""])
def test_code_in_unfinished_reasoning_is_not_run(build, model, opening):
    unfinished = completion(f"{opening}Perhaps:\n{cell('print(6 * 7)')}\nNo, wait", "length")
    model.script = [unfinished, FINAL]
    assert build(LEASE).ask("Notice?").status == "verified"
    assert "42" not in model.told(1)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>a</think>b", "b"),
        ('It says "yes"</think>\nb', "b"),
        ("<thought>a</thought>b", "b"),
        ("[THINK]a[/THINK]b", "b"),
        ("b\n<think>\na\n</think>\nc", "b\nc"),
        ("<think>never closed", ""),
        ("search('</think>')", None),
        ("Models write <think> and </think> around it.", None),
        ("  An indented line", None),
    ],
)
def test_only_reasoning_is_taken_out(reply, answer):
    assert without_thinking(reply) == (reply if answer is None else answer)


@pytest.mark.parametrize(
    "reply",
    [
        typed(ids=[2]) + "\nAs passage [1] says.",
        '{"ids": [2]} See [1] and {"note": 3}.',
        typed(ids=[2]) + '\nWith none it would be {"ids": []}.',
        f"<think>{typed(ids=[9])}</think>" + '{"ids": [2]}',
    ],
)
def test_a_typed_reply_is_found_among_other_json(model, reply):
    model.script = [reply]
    assert gateway().typed("scripted", HELLO, Ids).ids == [2] and len(model.requests) == 1


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (refusal("I can't help with that."), "refused: I can't help with that."),
        (completion(FINAL, "content_filter"), "stopped by a filter"),
    ],
)
def test_a_refusal_is_an_error_and_is_paid_for_once(build, model, step, said):
    model.otherwise = step
    answer = build(LEASE).ask("Notice?")
    assert (answer.status, answer.usage.calls) == ("error", 1) and said in answer.notes[0]


def test_an_error_inside_a_200_is_treated_as_its_code_says(model):
    model.script = [openrouter_error(429, "Slow down"), openrouter_error(502, "Down", "Hal"), "Hi"]
    assert gateway().chat("scripted", HELLO) == ("Hi", False)
    model.requests.clear()
    model.otherwise = openrouter_error(402, "Insufficient credits")
    with pytest.raises(ModelError, match="answered 402: Insufficient credits"):
        gateway().chat("scripted", HELLO)
    with pytest.raises(ModelError, match="answered 402: Insufficient credits"):
        gateway().embed("vectors", ["a"])
    assert len(model.requests) == 2


def test_a_429_with_no_retry_after_is_waited_out_for_over_a_minute(model, pauses):
    busy = gemini_error(429, "You exceeded your current quota.", "RESOURCE_EXHAUSTED")
    model.headers, model.otherwise = {}, lambda request: "Hi" if sum(pauses) > 60 else busy
    assert gateway().chat("scripted", HELLO)[0] == "Hi"
    model.otherwise = busy
    with pytest.raises(ModelError, match=r"answered 429: You exceeded your current quota\.$"):
        gateway().chat("scripted", HELLO)


def test_the_first_embedding_may_have_no_index(model):
    model.script = [{"data": [{"index": 1, "embedding": [0.0, 1.0]}, {"embedding": [1.0, 0.0]}]}]
    assert gateway().embed("vectors", ["a", "b"]) == [[1, 0], [0, 1]]


def test_reasoning_that_is_only_in_the_total_counts_against_the_cap(model):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 7_100}
    model.otherwise = completion("Hi") | {"usage": usage}
    capped = gateway(prices={"scripted": [0, 100]}, max_dollars=1.2)
    capped.chat("scripted", HELLO)
    assert (capped.usage.output_tokens, capped.usage.dollars) == (7_000, 0.7)
    with pytest.raises(BudgetExhausted):
        capped.chat("scripted", HELLO)


def test_an_embedding_model_has_a_price_and_a_local_model_has_none(model):
    model.script = [{"data": [{"embedding": [1.0]}], "usage": {"prompt_tokens": 1_000_000}}, "Hi"]
    local = gateway()
    local.embed("text-embedding-3-small", ["a"])
    assert local.usage.dollars == pytest.approx(0.02)
    local.chat("deepseek-r1:8b", HELLO)
    assert local.usage.dollars is None


@pytest.mark.parametrize(
    ("name", "seller", "is_open"),
    [
        ("text-embedding-3-small", "", False),
        (
            "models/gemini-2.5-flash",
            "https://generativelanguage.googleapis.com/v1beta/openai/",
            False,
        ),
        ("openai/gpt-4o", "https://openrouter.ai/api/v1", False),
        ("deepseek/deepseek-r1", "https://openrouter.ai/api/v1", True),
        ("openai/gpt-oss-20b", "https://api.groq.com/openai/v1", True),
    ],
)
def test_a_price_depends_on_who_serves_the_model(name, seller, is_open):
    """Prices are looked up offline, so nothing is sent to these addresses."""
    assert price_of(name, seller, load_settings())
    assert (price_of(name, "http://127.0.0.1:11434/v1", load_settings()) is None) == is_open


def test_the_prompt_lists_only_tools_that_have_a_model(rnsr, build, monkeypatch):
    def listed():
        prompt = rnsr("repl", path, "--prompt").stdout
        assert "\n- FINAL(" in prompt
        return [word in prompt for word in ("llm_query", "semantic_annotate", "3 (", "5 (")]

    path = build(LEASE).path
    assert not any(listed())
    monkeypatch.setenv("RNSR_SUB_MODEL", "scripted")
    assert all(listed())
    monkeypatch.setenv("RNSR_MAX_SUB_CALLS", "0")
    assert not any(listed())


def test_a_huge_sql_result_is_not_sent_over_mcp(build):
    server = build_server(build({"long.txt": "Many words here. " * 4_000}).path)

    async def reply_to(statement):
        async with Client(server) as client:
            return (await client.call_tool("sql", {"statement": statement})).content[0].text

    refused = anyio.run(reply_to, "SELECT text FROM pages")
    assert len(refused) < 300 and "read_page" in refused
    assert "Many words" in anyio.run(reply_to, "SELECT substr(text, 1, 99) FROM pages")
