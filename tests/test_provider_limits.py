"""Context windows and reply limits, on servers that refuse, cut or ignore."""

import json

import pytest

from rnsr_query import load_settings
from rnsr_query.errors import PromptTooLong
from tests.model_server import cell, items_in, typed
from tests.providers import (
    VLLM_REFUSALS,
    gemini_error,
    limit_of,
    llama_cpp,
    ollama,
    openai_reasoner,
    openrouter_error,
    used,
    vllm,
)
from tests.test_provider_replies import FINAL, HELLO, LEASE, gateway

PROSE = "The parties agree that the works go on as planned until further notice is given. "
NOTES = {f"{n:02}.txt": f"Note {n}. {'A dog barks. ' * (n == 0)}{PROSE * 16}" for n in range(30)}


def words(number):
    return [{"role": "user", "content": "word " * number}]


def about_dogs(request):
    return typed(ids=[n for n, text in items_in(request).items() if "dog" in text])


@pytest.mark.parametrize(
    "server",
    [
        ollama(about_dogs),
        ollama(about_dogs, kept=4096),
        vllm(about_dogs, 4096),
        llama_cpp(about_dogs, 2048),
    ],
    ids=["ollama", "earlier ollama", "vllm", "llama.cpp"],
)
def test_a_sweep_reads_every_chunk_through_a_small_window(rnsr, build, repl, model, server):
    model.otherwise, corpus = server, build(NOTES)
    sweep = "found = search('animals', rung=5, confirm=True)"
    shown = "print(found['chunks_read'], [hit['path'] for hit in found['hits']])"
    cells = "\n# %%\n".join([sweep, f"{sweep}\n{shown}"])
    assert "30 ['00.txt']" in repl(corpus.path, cells)


def test_a_run_with_a_cut_prompt_is_replayed(rnsr, build, model):
    sweep = cell("print(search('animals', rung=5, confirm=True))")
    model.script = [sweep, sweep]
    model.otherwise = lambda r: ollama(about_dogs)(r) if items_in(r) else cell("FINAL(None)")
    corpus = build(NOTES)
    answer = corpus.ask("Any animals?")
    assert "read 30 of 30" in answer.notes[0]
    assert rnsr("replay", answer.trajectory, corpus.path).stdout == "No difference.\n"


def test_a_chunk_that_never_fits_is_not_counted_as_read(build, repl, model):
    model.otherwise = ollama(about_dogs)
    corpus = build({"a.txt": "A dog barks.", "b.txt": PROSE * 400}, chunk_size=40_000)
    sweep = "search('animals', rung=5, confirm=True)"
    assert "read 1 of 2 chunks" in repl(corpus.path, sweep, sweep, "FINAL(None)")


@pytest.mark.parametrize("kept", [2050, 4096])
@pytest.mark.parametrize("length", [4_100, 20_000])
def test_a_cut_prompt_is_an_error_however_little_is_lost(model, kept, length):
    model.otherwise = ollama(lambda request: "Hi", kept=kept)
    with pytest.raises(PromptTooLong, match=f"read only {kept:,} tokens"):
        gateway().chat("scripted", words(length))
    assert gateway(check_prompt_tokens=False).chat("scripted", words(length))[0] == "Hi"


@pytest.mark.parametrize("server", [ollama(str, 32_768), llama_cpp(str, 4_100)])
def test_a_whole_prompt_that_counts_as_a_window_by_chance_passes(model, server):
    model.otherwise = server
    assert gateway().chat("scripted", words(4_092))[0]


@pytest.mark.parametrize(
    "step",
    [
        (400, "This model's maximum context length is 128000 tokens. Your messages had 130000."),
        (400, "prompt is too long: 210000 tokens > 200000 maximum"),
        (413, "Request Entity Too Large"),
        gemini_error(
            400,
            "The input token count (1250869) exceeds the maximum number of tokens allowed.",
            "INVALID_ARGUMENT",
        ),
        openrouter_error(400, "This endpoint's maximum context length is 32768 tokens."),
        used("", 4_000, 96, "length"),
    ],
)
def test_every_wording_of_a_full_window_is_one_error(model, step):
    model.otherwise = step
    with pytest.raises(PromptTooLong):
        gateway().chat("scripted", HELLO)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("server", "window"), [(ollama, 4096), (vllm, 4096), (llama_cpp, 4096), (llama_cpp, 2048)]
)
def test_the_history_is_shortened_and_keeps_the_question(build, model, server, window):
    turns = [cell(f"kept = {n}\nprint('{n} ' + 'word ' * 1100)") for n in range(6)]

    def answer(request):
        if "Question: Notice?" not in json.dumps(request["messages"]):
            return cell("FINAL(None)")
        told = request["messages"][-1]["content"]
        done = int(told.split()[1]) + 1 if told.startswith("<output>") else 0
        return [*turns, FINAL][done]

    model.otherwise = server(answer, window)
    assert build(LEASE).ask("Notice?").status == "verified"
    assert "left out to fit your window" in json.dumps(model.requests[-1])
    assert all("FINAL(None)" not in json.dumps(r["messages"][1:]) for r in model.requests)


@pytest.mark.parametrize("run", ["_", "-", ".", " ", "\n"])
def test_a_forms_long_blanks_are_not_taken_for_a_cut(model, run):
    model.otherwise = used("Hi", 400)
    form = [{"role": "user", "content": f"Name {run * 60} " * 100}]
    assert gateway().chat("scripted", form)[0] == "Hi"


def test_a_window_too_small_for_the_instructions_is_an_error(build, model):
    model.otherwise = llama_cpp(lambda request: FINAL, 512)
    answer = build(LEASE).ask("Notice?")
    assert answer.status == "error" and "context size" in answer.notes[0]


def test_doctor_probes_the_window(rnsr, model):
    def found(server):
        model.otherwise = server
        checks = json.loads(rnsr("doctor", "--json").stdout)
        check = next(check for check in checks if check["check"] == "root_model")
        return check["ok"], str(check)

    ok, said = found(ollama(lambda request: "ok"))
    assert not ok and "OLLAMA_CONTEXT_LENGTH" in said
    ok, said = found(vllm(lambda request: "ok"))
    assert ok and "reads a prompt of 6,000 tokens" in said
    ok, said = found(used("ok", 0) | {"usage": None})
    assert ok and "unnoticed" in said


def test_a_server_that_knows_only_max_tokens_is_limited(model):
    model.otherwise = lambda request: used(
        "On " * 9, 5, request.get("max_tokens", 99_999), "length"
    )
    limited = gateway(reply_tokens=700, max_reply_tokens=700)
    assert limited.chat("scripted", HELLO)[1] and limited.usage.output_tokens == 700


def test_the_limit_rises_for_a_reasoning_model_and_stays_up(build, model):
    replies = iter([cell("print(1)"), FINAL])
    model.otherwise = openai_reasoner(lambda request: next(replies), thinks=12_000)
    answer = build(LEASE).ask("Notice?")
    assert (answer.status, answer.usage.calls) == ("verified", 3)
    assert list(map(limit_of, model.requests)) == [8_000, 8_000, 32_000, 32_000]


def test_reasoning_that_never_ends_names_the_settings(build, model):
    model.otherwise = openai_reasoner(str, thinks=99_000)
    answer = build(LEASE).ask("Notice?")
    assert (answer.status, answer.usage.calls) == ("error", 2)
    assert "reasoning_effort" in answer.notes[0] and "max_reply_tokens" in answer.notes[0]


@pytest.mark.parametrize("refusal", VLLM_REFUSALS)
def test_the_limit_falls_to_fit_a_window(build, model, refusal):
    model.otherwise = vllm(lambda request: FINAL, refusal=refusal)
    assert build(LEASE).ask("Notice?").status == "verified"
    assert list(map(limit_of, model.requests)) == [8_000, 4_000]


def test_the_most_that_a_model_can_write_is_found_once(model):
    too_large = "max_tokens is too large. This model supports at most 4096 completion tokens."
    model.otherwise = lambda request: (400, too_large) if limit_of(request) > 4096 else "Hi"
    shared = gateway()
    shared.chat("scripted", HELLO), shared.chat("scripted", HELLO)
    assert list(map(limit_of, model.requests)) == [8_000, 4_000, 4_000]


def test_reasoning_effort_goes_to_the_models_that_take_it(build, model, caplog):
    def step(request):
        if request["model"] == "plain" and "reasoning_effort" in request:
            return 400, "Unrecognized request argument supplied: reasoning_effort"
        return "Hi"

    model.script, model.otherwise = [cell(f"llm_query('a')\nllm_query('b')\n{FINAL[10:-4]}")], step
    settings = load_settings(reasoning_effort="low", sub_model="plain")
    assert build(LEASE).ask("Notice?", settings=settings).status == "verified"
    assert [r.get("reasoning_effort") for r in model.requests] == ["low", "low", None, None]
    assert "not sent to plain" in caplog.text
