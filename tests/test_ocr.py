import numpy as np
import onnxruntime
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from rnsr_pipeline.readers.scans import networks
from rnsr_pipeline.readers.scans.find_lines import lone_marks
from rnsr_pipeline.readers.scans.marks import with_settled_marks
from rnsr_pipeline.readers.scans.ocr import recognise
from rnsr_pipeline.readers.scans.read_line import Line
from rnsr_pipeline.readers.scans.render import render
from rnsr_pipeline.readers.scans.transcripts import OcrLines, content_of
from tests.documents import Pdf
from tests.scanned_files import picture_of, saved, slip

SENTENCE = "The deposit is limited to 1,500.25 pounds."


def read(data):
    return content_of(recognise(*render(data, "picture", 1, [])), 1)


@pytest.mark.parametrize("degrees", [0, 3, 90, 178, 270])
def test_a_page_is_read_whichever_way_it_lies(degrees):
    turned = slip(SENTENCE).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page = read(saved(turned))
    assert (page.wording, page.gap) == (SENTENCE, None)


def test_white_print_on_black_is_read():
    assert read(saved(ImageOps.invert(slip(SENTENCE)))).wording == SENTENCE


@pytest.mark.parametrize("white", [65_535, 4_095])
def test_a_picture_of_sixteen_bits_is_read(white):
    greys = white * (0.2 + 0.8 * np.asarray(slip(SENTENCE)) / 255)
    assert read(saved(Image.fromarray(greys.astype(np.uint16)), "TIFF")).wording == SENTENCE


def test_a_script_that_ocr_lacks_is_marked_and_listed():
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 28)
    except OSError:
        pytest.skip("the DejaVu font has this test's letters")
    picture = Image.new("L", (760, 90), 255)
    ImageDraw.Draw(picture).text((20, 30), "Цена договора составляет 750 000 рублей", font=font)
    page = read(saved(picture))
    assert page.gap and "\ufffd" in page.wording


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [("   75  ", True), ("H τιμ τη σμβαση εναι 750 000 ευρ", True), (SENTENCE, False)],
)
def test_a_transcript_of_an_earlier_release_is_judged_by_its_text(text, is_listed):
    stored = OcrLines([text], [[[0, 0], [500, 0], [500, 30], [0, 30]]], 0.9, 2)
    assert bool(content_of(stored, 1).gap) == is_listed


def test_a_lone_digit_outside_every_line_gets_a_box():
    page = Pdf().text(20, 30, "Chairs").text(150, 30, "3").rule(20, 45, 200, 45)
    chairs = np.array([[36, 40], [104, 40], [104, 66], [36, 66]], np.float32)
    (box,) = lone_marks(np.asarray(picture_of(page, 60, 250)), [chairs])
    assert box[0, 0] < 300 < 311 < box[1, 0]


def line(text, comma_share):
    return Line(text, [1.0] * len(text), [comma_share] * len(text), 0)


@pytest.mark.parametrize(
    ("text", "comma_share", "others", "settled"),
    [
        ("4.787", 0.3, 5, "4,787"),
        ("4.787", 0.0, 5, "4.787"),
        ("4.787", 0.3, 2, "4.787"),
        ("4.787%", 0.3, 5, "4.787%"),
        ("0.787", 0.3, 5, "0.787"),
        ("4.78", 0.3, 5, "4.78"),
    ],
)
def test_only_a_doubtful_mark_between_thousands_follows_the_page(
    text, comma_share, others, settled
):
    page = [line(text, comma_share), *[line("1,250", 1.0)] * others]
    assert with_settled_marks(page)[0] == settled


def test_the_quantised_reader_agrees_with_the_published_one():
    strip = np.asarray(slip(SENTENCE).crop((30, 38, 450, 70)).resize((632, 48)))
    published = onnxruntime.InferenceSession((networks._MODELS / networks._READER).read_bytes())
    theirs = networks._run(published, strip)[0].argmax(axis=1)
    assert (networks.character_likelihoods(strip).argmax(axis=1) == theirs).mean() > 0.95
