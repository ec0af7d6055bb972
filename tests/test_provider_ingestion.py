"""What an ingest makes of a vision or summary model that refuses, reasons aloud or is slow."""

import base64
import io
import random
import time

import pytest
from PIL import Image, ImageDraw

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.readers.scans.transcripts import ModelReply
from rnsr_pipeline.steps.scans import TRANSCRIBED, vetted
from rnsr_query import load_settings
from tests.documents import scan
from tests.model_server import completion, typed
from tests.providers import limit_of, llama_cpp, openai_reasoner, openrouter_error, refusal

LINE = typed(subject="A lease", holds="duties", not_about="rent")
NOT_THE_PAGE = {
    "filter": completion("Half of the", "content_filter"),
    "error": completion("Half of the", "error"),
    "upstream": openrouter_error(502, "Provider disconnected", "Half of the"),
    "refusal": refusal("I can't help with that."),
    "apology": "I'm sorry, but I can't assist with that.",
    "length": completion("Half of the", "length"),
    "reasoning": "<think>Half of the",
}


def pages(corpus):
    return corpus.sql("SELECT text, extractor, transcribed, gap FROM pages").rows


def test_ocr_takes_over_from_a_transcription_that_is_not_the_page(rnsr, build, model):
    names = list(NOT_THE_PAGE)
    files = {f"{n}.png": picture_of("Signed in May", 300 + n) for n in range(len(names))}
    model.otherwise = lambda request: NOT_THE_PAGE[names[picture_in(request).width - 300]]
    corpus = build(files, vision_model="eyes", workers=1)
    assert [page[:3] for page in pages(corpus)] == [("Signed in May", "rapidocr", 1)] * len(names)
    causes = [gap["cause"] for gap in corpus.manifest["unread"]]
    assert len(causes) == len(names) and all("local OCR read the page" in c for c in causes)
    assert "content_filter" in causes[0] and "Provider disconnected" in causes[2]
    model.otherwise = "Signed in May."
    assert rnsr("retry", "corpus.db", "0.png", "--model", "other").exit_code == 0
    assert pages(build(vision_model="eyes")) == [("Signed in May.", "vision", 1, None)] * len(names)


def picture_of(words, width):
    picture, data = Image.new("L", (width, 100), 255), io.BytesIO()
    ImageDraw.Draw(picture).text((30, 30), words, 0, font_size=30)
    picture.save(data, "PNG")
    return data.getvalue()


def url_in(request):
    return request["messages"][0]["content"][1]["image_url"]["url"]


def picture_in(request):
    return Image.open(io.BytesIO(base64.b64decode(url_in(request).partition(",")[2])))


@pytest.mark.parametrize(
    ("text", "is_refusal"),
    [
        ("I’m unable to transcribe this image.", True),
        ("Sorry, I cannot help with identity documents.", True),
        ("I'm sorry, I don't have the ability to read pictures.", True),
        ("I'm sorry that I missed you on Tuesday.", False),
        ("I cannot attend the hearing.", False),
        ("I cannot help noticing that the rent is late. " + "More follows. " * 50, False),
    ],
)
def test_a_refusal_is_told_from_a_letter(text, is_refusal):
    assert bool(vetted(ModelReply(text)).gap) == is_refusal


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_reasoning_is_not_page_text(build, model, opening):
    model.script = [f"{opening}It may say June.</think>\n\nSigned in May"]
    corpus = build({"a.pdf": scan()}, vision_model="eyes")
    assert pages(corpus) == [("Signed in May", "vision", 1, None)]


def test_a_stored_transcript_loses_its_reasoning_and_is_not_paid_for_again(build, model):
    corpus = build({"a.pdf": scan()}, ocr=False)
    ((sha256,),) = corpus.sql("SELECT sha256 FROM documents").rows
    settings = load_settings(vision_model="eyes")
    file = SourceFile("", "", 0, sha256=sha256, reader="pdf", part=1)
    job = Job(file, settings, Store(settings.cache))
    job.results.put(job.key(TRANSCRIBED), ModelReply("It may say June.</think>Signed in May"))
    assert pages(build(vision_model="eyes"))[0][0] == "Signed in May" and model.requests == []


def test_a_worker_finds_the_reply_limit_once(build, model):
    model.otherwise = openai_reasoner(lambda request: "Words", thinks=9_000)
    build({f"{n}.pdf": scan(f"Page {n}") for n in range(3)}, vision_model="eyes", workers=1)
    assert list(map(limit_of, model.requests)) == [8_000, 8_000, 32_000, 32_000, 32_000]


def test_a_photograph_is_sent_within_five_megabytes(build, model):
    noise, data = random.Random(0).randbytes(3 * 2400 * 2400), io.BytesIO()
    Image.frombytes("RGB", (2400, 2400), noise).save(data, "JPEG", quality=95)
    model.otherwise = lambda request: 413 if len(url_in(request)) > 5_000_000 else "Words"
    corpus = build({"photo.jpg": data.getvalue(), "print.pdf": scan()}, vision_model="eyes")
    assert corpus.manifest["unread"] == []
    sent = {(url_in(r).partition(";")[0], picture_in(r).format) for r in model.requests}
    assert sent == {("data:image/jpeg", "JPEG"), ("data:image/png", "PNG")}


def test_a_slow_summary_does_not_cost_the_file(build, model):
    model.otherwise = lambda request: time.sleep(5) or LINE
    corpus = build({"lease.txt": "The lease ends in May."}, summary_model="writer", file_seconds=4)
    assert corpus.manifest["unread"] == [] and len(model.requests) == 1
    assert "A lease" in corpus.sql("SELECT line FROM routes").rows[0][0]


def test_a_summary_fits_a_small_window(build, model):
    model.otherwise = llama_cpp(lambda request: LINE, 1024)
    corpus = build({"lease.txt": "The lease ends in May. " * 400}, summary_model="writer")
    assert "A lease" in corpus.sql("SELECT line FROM routes").rows[0][0]
