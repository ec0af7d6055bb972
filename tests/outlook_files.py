"""Make a winmail.dat and an Outlook data file. See [MS-OXTNEF] and [MS-PST]."""

import struct
import zlib

from tests.binary_files import padded

ROOT, FOLDER, MESSAGE, ATTACHMENT = 0x122, 0x8022, 0x200024, 0x8025
ATTACHMENTS, SUBFOLDERS, CONTENTS = 0x671, 11, 12  # the last two are added to a folder's number
NEXT_NODE, FIRST_BLOCK = 0x20, 0x4800


def winmail(body, files):
    def attribute(level, name, data):
        return struct.pack("<BII", level, name, len(data)) + data + struct.pack("<H", sum(data))

    parts = [attribute(1, 0x00069007, struct.pack("<II", 1252, 0))]
    parts.append(attribute(1, 0x0002800C, body.encode("cp1252") + b"\0"))
    for name, data in files.items():
        parts.append(attribute(2, 0x00069002, bytes(14)))
        parts.append(attribute(2, 0x00018010, name.encode("cp1252") + b"\0"))
        parts.append(attribute(2, 0x0006800F, data))
    return struct.pack("<IH", 0x223E9F78, 1) + b"".join(parts)


def pst(subject, body, files):
    """An inbox with one message. A file's content is bytes, or a message's subject and body."""
    store = _Blocks()
    folder = store.add(_properties({0x3001: "Inbox"}))
    nodes = [
        (0x21, folder, 0, 0),
        (ROOT, folder, 0, ROOT),
        (ROOT + SUBFOLDERS, store.add(_table([FOLDER])), 0, 0),
        (FOLDER, folder, 0, ROOT),
        (FOLDER + CONTENTS, store.add(_table([MESSAGE])), 0, 0),
        (MESSAGE, *_message(store, subject, body, files), FOLDER),
    ]
    blocks, index = store.data, FIRST_BLOCK + len(store.data)
    pages = _page([struct.pack("<3QI4x", *node) for node in nodes], 0x81, 1)
    pages += _page(store.entries, 0x80, 2)
    header = bytearray(b"!BDN" + struct.pack("<4x2sHHBB", b"SM", 23, 19, 1, 1)).ljust(564, b"\0")
    struct.pack_into("<Q24x4Q", header, 184, index + len(pages), 1, index, 2, index + 512)
    header[512] = 0x80
    struct.pack_into("<I", header, 4, _checksum(header[8:479]))
    struct.pack_into("<I", header, 524, _checksum(header[8:524]))
    return bytes(header).ljust(FIRST_BLOCK, b"\0") + blocks + pages


def _message(store, subject, body, files):
    children = []
    for number, (name, content) in enumerate(files.items()):
        inner = 0
        if isinstance(content, tuple):
            inner = store.add_children([(MESSAGE + NEXT_NODE, *_message(store, *content, {}))])
            content = (MESSAGE + NEXT_NODE, 0)
        own = store.add(_properties({0x3701: content, 0x3705: 5 if inner else 1, 0x3707: name}))
        children.append((ATTACHMENT + number * NEXT_NODE, own, inner))
    if children:
        children.insert(0, (ATTACHMENTS, store.add(_table([child[0] for child in children])), 0))
    own = store.add(_properties({0x001A: "IPM.Note", 0x0037: subject, 0x1000: body}))
    return own, store.add_children(children) if children else 0


class _Blocks:
    def __init__(self):
        self.data, self.entries = b"", []

    def add(self, data, is_internal=False):
        number = 4 * (len(self.entries) + 1) + 2 * is_internal
        self.entries.append(
            struct.pack("<QQHH4x", number, FIRST_BLOCK + len(self.data), len(data), 2)
        )
        trailer = struct.pack("<HHIQ", len(data), 0, _checksum(data), number)
        self.data += padded(data + bytes(16), 64)[:-16] + trailer
        return number

    def add_children(self, nodes):
        entries = b"".join(struct.pack("<3Q", *node) for node in nodes)
        return self.add(struct.pack("<BBH4x", 2, 0, len(nodes)) + entries, is_internal=True)


def _page(entries, kind, number):
    counts = bytes([len(entries), 488 // len(entries[0]), len(entries[0]), 0])
    page = b"".join(entries).ljust(488, b"\0") + counts + bytes(4)
    return page + struct.pack("<BBHIQ", kind, kind, 0, _checksum(page), number)


def _heap(kind, items):
    """The items are referred to as 0x20, 0x40 and so on."""
    edges = [12]
    for item in items:
        edges.append(edges[-1] + len(item))
    data = padded(b"".join(items), 2)
    places = struct.pack(f"<HH{len(edges)}H", len(items), 0, *edges)
    return struct.pack("<HBBI4x", 12 + len(data), 0xEC, kind, 0x20) + data + places


def _properties(values):
    records, items = b"", []
    for tag, value in sorted(values.items()):
        if isinstance(value, int):
            records += struct.pack("<HHI", tag, 0x0003, value)
            continue
        if isinstance(value, str):
            kind, value = 0x001F, value.encode("utf-16-le")
        elif isinstance(value, tuple):
            kind, value = 0x000D, struct.pack("<II", *value)
        else:
            kind = 0x0102
        records += struct.pack("<HHI", tag, kind, 0x20 * (len(items) + 3))
        items.append(value)
    return _heap(0xBC, [struct.pack("<4BI", 0xB5, 2, 6, 0, 0x40), records, *items])


def _table(nodes):
    """One column, which holds the number of each row's node."""
    header = struct.pack("<BB4H3IIHBB", 0x7C, 1, 4, 4, 4, 5, 0x40, 0x80, 0, 0x67F20003, 0, 4, 0)
    index = b"".join(struct.pack("<II", node, row) for row, node in enumerate(nodes))
    rows = b"".join(struct.pack("<IB", node, 0x80) for node in nodes)
    return _heap(0x7C, [header, struct.pack("<4BI", 0xB5, 4, 4, 0, 0x60), index, rows])


def _checksum(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF
