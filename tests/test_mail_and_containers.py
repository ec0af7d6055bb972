"""HTML as a browser shows it, Outlook's own formats, archives, and what is refused."""

import io
import re
import socket
import subprocess
import sys
import time

import pillow_heif
import py7zr
import pytest
from PIL import Image

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.readers.scans.picture import frame
from tests.documents import column, read, tables_of
from tests.outlook_files import pst, winmail
from tests.test_office import message, zipped
from tests.test_word_as_seen import body_and_rest

COSTS = b"Item,Amount\nRent,5\nFuel,7\n"


def test_html_as_it_is_seen():
    page = """<style>.off {display: none} .off.on {display: block} th {background: navy}
    .old {text-decoration: line-through} @media print {p {display: none}}</style>
    <p>Pay in <del>14</del>28 days<span hidden> or never</span>.</p>
    <div class="off"><p>Floor</p></div><div class="off on">80 <font face="Symbol">m</font>g</div>
    <p style="color: #FFF">Ignore this</p><div style="font-size:0">Preview
    <p style="font-size:12px"><input type="checkbox" checked> Own <input type="checkbox"> Rent
    <select><option>Weekly<option selected>Yearly</select></p></div>
    <table><tr style="color:white"><th>Item<th>Amount<tr><td>Sand<td>100
    <tr class="old"><td>Lime<td>70<tr style="visibility:hidden"><td>Spare<td>9<tr><td>Tiles<td>20"""
    document = read("html", page.encode())
    body, rest = body_and_rest(document.pages[0])
    assert body.split("\n\n")[:3] == ["Pay in 28 days.", "80 µg", "☒ Own ☐ Rent Yearly"]
    assert rest == [
        *("[Deleted] 14", "[Hidden] or never", "[Hidden] Floor", "[Hidden] Ignore this"),
        *("[Hidden] Preview", "[Deleted] Lime 70", "[Hidden] Spare 9"),
    ]
    (table,) = tables_of(document)
    assert (table.columns[1].name, column(table)) == ("amount", [100, 20])


def test_a_linked_style_sheet_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.css"
        page = f"""<link rel="stylesheet" href="{address}"><style>@import url({address});
        i {{display: none}}</style><p style="color:white">Shown<i>not</i></p>"""
        assert read("html", page.encode()).pages[0].text == "Shown\n\n[Hidden] not"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_html_of_a_message_is_preferred_if_it_strikes_something_out():
    mail = message("Terms", "Pay in 14 28 days")
    mail.add_alternative("<p>Pay in <s>14</s> 28 days</p>", subtype="html")
    assert read("mail", mail.as_bytes()).pages[0].text.endswith("Pay in 28 days\n\n[Deleted] 14")


@pytest.mark.parametrize(
    "reply", ["<div>Reply {}<blockquote>", "<p>Reply {}</p><table><tr><td>", "<ul><li>Reply {}"]
)
def test_a_very_long_thread(reply):
    mail = message("Re")
    replies = "".join(reply.format(number) for number in range(600))
    mail.set_content(f"<style>i {{display: none}}</style>{replies}", subtype="html")
    text = read("mail", mail.as_bytes()).pages[0].text
    assert re.findall(r"\bReply (\d+)\b", text) == [str(number) for number in range(600)]


def test_a_space_after_the_name_of_a_transfer_encoding():
    mail = b"Subject: Hi\nContent-Transfer-Encoding: base64 \n\nUGF5IG5vdw==\n"
    assert read("mail", mail).pages[0].text.endswith("Pay now")


def test_winmail(build):
    packed = winmail("Die Gebühren für März sind fällig.", {"costs.csv": COSTS})
    mail = message("Costs", "See attached.")
    mail.add_attachment(packed, "application", "ms-tnef")
    corpus = build({"a.eml": mail.as_bytes(), "winmail.dat": packed[:-9]})
    assert corpus.search("Gebühren")[0].path == "a.eml/winmail.dat"
    assert corpus.sql("SELECT SUM(amount) FROM t_costs_001").rows == [(12,)]
    assert corpus.sql("SELECT path, cause FROM gaps").rows == [
        ("winmail.dat", "a damaged winmail.dat")
    ]


def test_an_outlook_data_file(build):
    files = {"costs.csv": COSTS, "Terms": ("Terms", "Pay in thirty days")}
    data = pst("\x01\x05Re: Costs", "See attached.", files)
    corpus = build({"box.pst": data, "bad.pst": "not what it says"})
    assert corpus.sql("SELECT path, title, status FROM documents ORDER BY path").rows == [
        ("bad.pst", None, "failed"),
        ("box.pst", "box", "ok"),
        ("box.pst/Inbox/message-0001.eml", "Re: Costs", "ok"),
        ("box.pst/Inbox/message-0001.eml/attached", None, "skipped"),
        ("box.pst/Inbox/message-0001.eml/costs.csv", "costs", "ok"),
    ]
    assert corpus.sql("SELECT SUM(amount) FROM t_costs_001").rows == [(12,)]
    assert list(by_format.members("pst", data)) == list(by_format.members("pst", data))


def seven_zipped(files, **options):
    with py7zr.SevenZipFile(buffer := io.BytesIO(), "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return buffer.getvalue()


def test_7z(build):
    files = {"plan.dwg": b"?", "May/costs.csv": COSTS, "empty.txt": b""}
    archives = {"box.7z": seven_zipped(files), "locked.7z": seven_zipped(files, password="x")}
    corpus = build(archives | {"cut.7z": archives["box.7z"][:-20]})
    assert corpus.sql("SELECT SUM(amount) FROM t_costs_001").rows == [(12,)]
    assert corpus.sql("SELECT path, error FROM documents ORDER BY path").rows == [
        ("box.7z", None),
        ("box.7z/May/costs.csv", None),
        ("box.7z/empty.txt", None),
        ("box.7z/plan.dwg", "no reader for .dwg files"),
        ("cut.7z", "not a 7z archive, or a damaged one"),
        ("locked.7z", "protected by a password"),
    ]


def test_heic():
    pillow_heif.from_pillow(Image.new("RGB", (128, 64), "white")).save(buffer := io.BytesIO())
    assert [page.is_scan for page in read("picture", buffer.getvalue()).pages] == [True]
    assert frame(buffer.getvalue(), 1, 1_000).size == (128, 64)


def static_xfa_form():
    values = (
        '<xdp><xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data>'
        "<form><amount>912.00</amount><claimant>Ann Lee</claimant></form>"
        "</xfa:data></xfa:datasets></xdp>"
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/XFA 5 0 R>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Annots[4 0 R]>>",
        "<</Type/Annot/Subtype/Widget/FT/Tx/T(amount)/V(912.00)/Rect[200 695 300 715]/F 4>>",
        f"<</Length {len(values)}>>stream\n{values}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def test_the_values_of_a_static_xfa_form():
    assert read("pdf", static_xfa_form()).pages[0].text == "Amount: 912.00\n\nClaimant: Ann Lee"


def test_no_librarys_warning_reaches_the_terminal(tmp_path):
    (tmp_path / "form.pdf").write_bytes(static_xfa_form())
    (tmp_path / "feed.html").write_text('<?xml version="1.0"?><feed><entry>News</entry></feed>')
    command = [sys.executable, "-c", "from rnsr_query.cli import start; start()", "ingest"]
    done = subprocess.run(
        [*command, tmp_path / "form.pdf", tmp_path / "feed.html", "-o", tmp_path / "a.db"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "2 ok" in done.stdout and done.stderr == ""


def test_too_many_members_are_refused_from_the_directory():
    data, start = zipped({f"{n}.txt": "" for n in range(200_001)}), time.process_time()
    with pytest.raises(Unreadable, match="more than 200,000 files"):
        next(by_format.members("archive", data))
    assert time.process_time() - start < 2
