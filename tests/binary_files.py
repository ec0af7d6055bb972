"""Make files in formats that no Python library writes."""

import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest

END, FREE, TABLE_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def resaved(data, kind, as_kind):
    """A file as LibreOffice saves it in another format."""
    if kind == as_kind:
        return data
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice makes this test's file")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"a.{kind}").write_bytes(data)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", as_kind, f"a.{kind}"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return Path(folder, f"a.{as_kind}").read_bytes()


def compound_file(tree):
    """An OLE file of small streams. `tree` maps names to bytes, or to further trees."""
    entries, small, chain = [], bytearray(), []

    def add(name, content):
        entry = {"name": name, "right": FREE, "child": FREE, "start": END, "size": 0, "kind": 1}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            for child in content.items():
                place = add(*child)
                entries[place]["right"], entry["child"] = entry["child"], place
        else:
            entry.update(kind=2, start=len(chain), size=len(content))
            small.extend(padded(content, 64))
            chain.extend([*range(len(chain) + 1, len(small) // 64), END])
        return number

    add("Root Entry", tree)
    table, sectors = [TABLE_SECTOR], bytearray()

    def store(data):
        start = len(table)
        sectors.extend(padded(data, 512))
        table.extend([*range(start + 1, len(sectors) // 512 + 1), END])
        return start

    entries[0].update(kind=5, start=store(small), size=len(small))
    small_table = store(struct.pack("<128I", *chain, *[FREE] * (128 - len(chain))))
    directory = store(b"".join(map(directory_entry, entries)))
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I109I",
        62,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        directory,
        0,
        4096,
        small_table,
        1,
        END,
        0,
        0,
        *[FREE] * 108,
    )
    return header + struct.pack("<128I", *table, *[FREE] * (128 - len(table))) + bytes(sectors)


def padded(data, size):
    return bytes(data) + bytes(-len(data) % size)


def directory_entry(entry):
    name = entry["name"].encode("utf-16-le")
    links = FREE, entry["right"], entry["child"]
    return struct.pack(
        "<64sHBB3I36xIQ",
        name,
        len(name) + 2,
        entry["kind"],
        1,
        *links,
        entry["start"],
        entry["size"],
    )


def xlsb_record(kind, body=b""):
    return (
        bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body
    )


def xlsb_string(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb_parts(rows, hidden_row):
    """One sheet, whose numbers are formatted as percentages."""
    record, string = xlsb_record, xlsb_string
    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(
            0, struct.pack("<IIHBB5x", number, 0, 300, 0, 0x10 * (number == hidden_row))
        )
        for col, value in enumerate(row):
            if isinstance(value, str):
                sheet += record(6, struct.pack("<II", col, 0) + string(value))
            else:
                sheet += record(5, struct.pack("<IId", col, 1, value))
    styles = b"".join(record(47, struct.pack("<HH12x", 0, code)) for code in (0, 9))
    bundle = record(156, struct.pack("<II", 0, 1) + string("rId1") + string("Costs"))
    return {
        "xl/workbook.bin": record(131) + record(143) + bundle + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": '<Relationships><Relationship Id="rId1" Type="http://schemas'
        '.openxmlformats.org/officeDocument/2006/relationships/worksheet"'
        ' Target="worksheets/sheet1.bin"/></Relationships>',
        "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        "xl/styles.bin": record(617, struct.pack("<I", 2)) + styles + record(618),
    }
