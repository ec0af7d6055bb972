"""OCR beside Tesseract, on pages of the filings that are rendered as clean and as poor scans."""

import os
import re
import resource
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from benchmarks.timing import RNSR, measure, report
from rnsr_pipeline.readers.scans.ocr import recognise
from rnsr_pipeline.readers.scans.render import render

DPI = 200
PAGES = {
    "3M_2022_10K": 50, "AMCOR_2023_10K": 36, "AMD_2015_10K": 58, "BLOCK_2020_10K": 31,
    "CORNING_2021_10K": 66, "CVSHEALTH_2022_10K": 80, "JPMORGAN_2023Q2_10Q": 12,
    "MGMRESORTS_2020_10K": 42,
}  # fmt: skip
_WORD, _FIGURE = re.compile(r"[A-Za-z]{2,}"), re.compile(r"\d(?:[\d,.]*\d)?")


def scans(data: Path, scratch: Path) -> None:
    engines = {"ours": _ours} | ({"Tesseract": _tesseract} if shutil.which("tesseract") else {})
    texts = _render_pages(data / "filings", scratch / "scans")
    _ours(next(iter(texts)))  # a worker loads the networks once
    for kind in ("clean", "degraded"):
        pages = {path: text for path, text in texts.items() if path.parent.name == kind}
        report(f"OCR of {len(pages)} {kind} pages", *_compared(engines, pages))
    command = [RNSR, "ingest", scratch / "scans", "-o", scratch / "scans.db", "--workers", "1"]
    report(f"ingest of all {len(texts)}", str(measure(command)))


def _render_pages(filings: Path, folder: Path) -> dict[Path, str]:
    """Each picture, with the text of its page."""
    texts = {}
    for name, number in PAGES.items():
        page = pdfium.PdfDocument(filings / f"{name}.pdf")[number - 1]
        clean = page.render(scale=DPI / 72).to_pil().convert("L")
        for path, picture in (
            (folder / "clean" / f"{name}.png", clean),
            (folder / "degraded" / f"{name}.jpg", _degraded(clean)),
        ):
            path.parent.mkdir(parents=True, exist_ok=True)
            picture.save(path, quality=35, dpi=(DPI, DPI))
            texts[path] = page.get_textpage().get_text_range()
    return texts


def _degraded(page: Image.Image) -> Image.Image:
    """Crooked, blurred, faded and grainy."""
    crooked = page.rotate(0.8, Image.Resampling.BICUBIC, fillcolor=255)
    faded = np.asarray(crooked.filter(ImageFilter.GaussianBlur(1))) * 0.75 + 40
    grain = np.random.default_rng(0).normal(0, 14, faded.shape)
    return Image.fromarray((faded + grain).clip(0, 255).astype(np.uint8))


def _compared(engines: dict[str, Callable[[Path], str]], pages: dict[Path, str]) -> list[str]:
    """The engines take turns on each page, so that a busy machine slows them alike."""
    totals: dict[str, Counter[str]] = {name: Counter() for name in engines}
    for path, text in pages.items():
        for name, engine in engines.items():
            started = _core_seconds()
            read = engine(path)
            totals[name]["seconds"] += _core_seconds() - started
            for kind, pattern in (("words", _WORD), ("figures", _FIGURE)):
                printed = Counter(pattern.findall(text))
                totals[name][kind] += printed.total()
                totals[name][f"{kind} right"] += (printed & Counter(pattern.findall(read))).total()
    return [
        f"{name} {total['seconds'] / len(pages):.2f} core-s a page,"
        f" word recall {total['words right'] / total['words']:.4f},"
        f" {total['figures right']} of {total['figures']} figures"
        for name, total in totals.items()
    ]


def _core_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _ours(path: Path) -> str:
    return "\n".join(recognise(*render(path.read_bytes(), "picture", 1, [])).texts)


def _tesseract(path: Path) -> str:
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # more cost it more core-seconds
    command = ["tesseract", str(path), "-"]
    return subprocess.run(
        command, env=one_thread, capture_output=True, text=True, check=True
    ).stdout
