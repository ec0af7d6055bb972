"""`rnsr ui` with its real daemon and web server, in Chromium, with every connection watched.

With SCREENSHOTS set to a folder, this also takes the pictures for the docs.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from rnsr_query import RnsrError, open_corpus
from tests.conftest import RNSR, write_files
from tests.documents import bill, scan
from tests.model_server import cell

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("chromium") and shutil.which("strace")),
        reason="needs chromium and strace",
    ),
]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
WATCHED = [
    "strace",
    "-f",
    "--seccomp-bpf",
    "-qq",
    "-A",
    "-o",
    "connections",
    "-e",
    "trace=connect,sendto",
    "-e",
    "signal=none",
    "-s",
    "0",
]


def addresses_reached():
    return set(re.findall(r'port=htons\((\d+)\).*?"([\w.:]+)"', Path("connections").read_text()))


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(RnsrError, OSError):
            if found := condition():
                return found
        time.sleep(0.5)
    pytest.fail("it did not happen in time")


def published(sql):
    with open_corpus("case") as corpus:
        return corpus.sql(sql).rows


def launched(playwright, base_url):
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY]
    )
    page = browser.new_page(base_url=base_url, viewport={"width": 1400, "height": 860})
    page.set_default_timeout(60_000)
    return page


@contextmanager
def browsing():
    from playwright.sync_api import sync_playwright

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [*WATCHED, RNSR, "ui", "--port", str(port)], start_new_session=True
    ) as server:
        try:
            until(lambda: socket.create_connection(("127.0.0.1", port)).close() or True)
            with sync_playwright() as playwright:
                page = launched(playwright, f"http://127.0.0.1:{port}")
                try:
                    yield page
                finally:
                    page.screenshot(path="last.png")
        finally:
            os.killpg(server.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(20)
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(3_000)
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_a_dropped_file_is_published_and_a_failed_call_is_rerun(drive, configure, model):
    configure("watch_seconds = 2\nsettle_seconds = 1", top="vision_model = 'eyes'")
    write_files(drive, {"invoice-1.pdf": bill(), "invoice-2.pdf": bill("390.85", 2)})
    model.otherwise = 503
    with browsing() as page:
        until(lambda: published("SELECT 1"))
        write_files(drive, {"signed.pdf": scan()})
        ((sha256,),) = until(
            lambda: published("SELECT sha256 FROM documents WHERE error LIKE '%503%'")
        )
        page.goto("/runs")
        page.get_by_text("Success").nth(1).wait_for()
        photograph(page, "runs")
        ((doubtful,),) = published("SELECT sha256 FROM documents WHERE doc_id = 'invoice_2'")
        page.goto(f"/assets/documents_needing_attention?view=partitions&partition={doubtful}")
        page.get_by_text("is printed as 390.85").first.wait_for()
        photograph(page, "untrusted")

        model.otherwise = "Signed in May"
        model.requests.clear()
        page.goto(f"/assets/documents_needing_attention?view=partitions&partition={sha256}")
        page.get_by_text("answered 503").first.wait_for()
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_role("button", name=re.compile("Launch")).click()
        until(lambda: published("SELECT 1 FROM pages WHERE text = 'Signed in May'"))
        page.goto("/runs")
        page.get_by_text("Success").nth(2).wait_for()
        photograph(page, "rerun")
    assert len(model.requests) == 1
    assert addresses_reached() == {(str(model.server.server_port), "127.0.0.1")}


def test_the_report_can_be_filtered(rnsr, build, tmp_path):
    from playwright.sync_api import sync_playwright

    build({"invoice-1.pdf": bill("390.85"), "invoice-2.pdf": bill("371.85", 2), "broken.pdf": "?"})
    rnsr("review", "corpus.db", "t_invoice_2_001", "--accept", "--by", "auditor")
    rnsr("report", "corpus.db")
    with sync_playwright() as playwright:
        page = launched(playwright, None)
        page.goto((tmp_path / "report.html").as_uri())
        photograph(page, "report")
        shown = page.locator("section:visible")
        assert shown.count() == 5  # two doubtful invoices, their tables, and the broken file
        page.get_by_label("Filter").fill("invoice")
        page.get_by_label("reviewed").uncheck()
        page.get_by_label("invoices").uncheck()
        assert shown.count() == 1 and "invoice-1.pdf" in shown.inner_text()


def test_ingest_and_query_reach_only_the_model(drive, configure, model):
    write_files(
        drive,
        {
            "a.pdf": bill("390.85"),
            "b.pdf": scan(),
            "c.html": "<img src='http://127.0.0.1:9/x'>Text",
        },
    )
    subprocess.run([*WATCHED, RNSR, "ingest", "--corpus", "case"], check=True)
    assert addresses_reached() == set()
    model.script = [cell("FINAL('110.25', quotes=['Rent 110.25'])")]
    subprocess.run([*WATCHED, RNSR, "query", "case", "What is the rent?"], check=True)
    assert addresses_reached() == {(str(model.server.server_port), "127.0.0.1")}
