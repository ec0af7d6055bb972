"""A corpus as one long document: groups, files and sections, no level longer than `MOST_LINES`."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Literal

from rnsr_query.errors import RnsrError
from rnsr_query.format.lookups import find_document

MOST_LINES = 200
SHORT = 8_000  # characters; a file or section of no more is read, not routed into


@dataclass
class Node:
    id: str
    kind: Literal["group", "file", "section"]
    line: str
    doc_id: str = ""
    path: str = ""
    pages: tuple[int, int] | None = None
    characters: int = 0
    year: str = ""
    members: list["Node"] = field(default_factory=list)  # a group's files, or a section's parts
    common_words: str = ""  # of a group's members

    def within(self) -> Iterator["Node"]:
        yield self
        for member in self.members:
            yield from member.within()


class Tree:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @cached_property
    def root(self) -> Node:
        query = """
            SELECT doc_id, line, path, pages, characters, named_periods || ' ' || stated_periods
            FROM routes JOIN documents USING (doc_id) ORDER BY path"""
        files = [
            Node(
                doc_id,
                "file",
                line,
                doc_id,
                path,
                (1, pages),
                size,
                re.findall(r"\d{4}|$", periods)[0],
            )
            for doc_id, line, path, pages, size, periods in self._db.execute(query)
        ]
        return Node("", "group", "all files", members=files)

    def children(self, node: Node, by_folder: bool = False) -> list[Node]:
        """Files are grouped only where there are too many, unless `by_folder`."""
        if node.kind == "group" and node.members[0].kind == "file":
            return _bounded(node, _grouped(node, by_folder))
        if node.kind == "file":
            return _bounded(node, self._sections(node) if node.characters > SHORT else [])
        return _bounded(node, node.members)

    def _sections(self, file: Node) -> list[Node]:
        sizes = (
            "SELECT section_id, sum(char_end - char_start) FROM chunk_ranges WHERE doc_id = ?"
            " GROUP BY 1"
        )
        own = dict(self._db.execute(sizes, (file.doc_id,)))
        query = (
            "SELECT section_id, parent_id, title, page_start, page_end FROM sections"
            " WHERE doc_id = ? ORDER BY 1 DESC"
        )
        parts: dict[int | None, list[Node]] = defaultdict(list)
        for number, parent, title, *pages in self._db.execute(query, (file.doc_id,)):
            members = parts[number][::-1]
            size = own.get(number, 0) + sum(member.characters for member in members)
            parts[parent].append(
                Node(
                    str(number),
                    "section",
                    title,
                    file.doc_id,
                    file.path,
                    (pages[0], pages[1]),
                    size,
                    members=members,
                )
            )
        top = parts[None][0].members
        while len(top) == 1 and top[0].members:  # a title over the whole file is no choice
            top = top[0].members
        return top

    def find(self, name: str | int | None) -> Node:
        """By a group's or section's id, a folder, or a document's id or path."""
        if not name:
            return self.root
        name, files = str(name), {file.id: file for file in self.root.members}
        base, _, rest = name.partition("#")
        section = self._db.execute(
            "SELECT doc_id FROM sections WHERE section_id = ?", (base,)
        ).fetchone()
        folder = base.rstrip("/") + "/"
        if section and base not in files:
            nodes = (node for top in self._sections(files[section[0]]) for node in top.within())
            node = next((node for node in nodes if node.id == base), files[section[0]])
        elif not base or (
            base not in files
            and (inside := [f for f in files.values() if f.path.startswith(folder)])
        ):
            node = Node(folder, "group", folder, members=inside) if base else self.root
        else:
            node = files[find_document(self._db, base)[0]]
        while rest and node.id != name:
            found = [c for c in self.children(node, True) if f"{name}#".startswith(f"{c.id}#")]
            if not found:
                raise RnsrError(f"the outline has no {name!r}")
            node = found[0]
        return node

    def outline(self, node: Node, depth: int) -> list[dict[str, Any]]:
        entries = []
        for child in self.children(node, by_folder=True):
            entry: dict[str, Any] = {"id": child.id, "kind": child.kind, "line": child.line}
            entry |= {"pages": list(child.pages)} if child.pages else {}
            below = self.outline(child, depth - 1) if depth > 1 else []
            entries.append(entry | ({"children": below} if below else {}))
        return entries


def _grouped(group: Node, by_folder: bool) -> list[Node]:
    """By folder, or failing that by year, by the first word of the name, or by format."""
    files, folder = group.members, group.id.partition("#")[0]

    def subfolder(file: Node) -> str:
        name, slash, _ = file.path[len(folder) :].partition("/")
        return f"{folder}{name}/" if slash and "#" not in group.id else ""

    def label(text: str) -> str:
        return f"{group.id}#{text or 'other'}"

    ways: list[Callable[[Node], str]] = [
        subfolder,
        lambda file: label(file.year),
        lambda file: label(re.findall(r"[^\W\d_]+|$", file.id)[0]),
        lambda file: label(PurePosixPath(file.path).suffix.lower()[1:]),
    ]
    for way in ways if len(files) > MOST_LINES else ways[:by_folder]:
        parts: dict[str, list[Node]] = defaultdict(list)
        for file in files:
            parts[way(file)].append(file)
        loose = parts.pop("", [])
        if parts and (way is subfolder or 1 < len(parts) <= MOST_LINES):
            if len(loose) + len(parts) > MOST_LINES and loose:
                parts[label("files")], loose = loose, []
            return [
                _group(name, name.rpartition("#")[2], parts[name]) for name in sorted(parts)
            ] + loose
    return files


def _group(id: str, label: str, members: list[Node]) -> Node:
    words = Counter(
        word
        for node in members
        for word in dict.fromkeys(re.findall(r"[^\W\d_]{3,}", node.line.lower()))
    )
    common = ", ".join(word for word, _ in words.most_common(12))
    return Node(
        id,
        "group",
        f"{label} ({len(members):,} {members[0].kind}s): {common}",
        members=members,
        common_words=common,
    )


def _bounded(parent: Node, nodes: list[Node]) -> list[Node]:
    if len(nodes) <= MOST_LINES:
        return nodes
    size = max(MOST_LINES // 2, -(-len(nodes) // MOST_LINES))
    runs = [nodes[start : start + size] for start in range(0, len(nodes), size)]
    return [
        _group(f"{parent.id}#{number}", f"{run[0].line[:40]} to {run[-1].line[:40]}", run)
        for number, run in enumerate(runs, 1)
    ]
