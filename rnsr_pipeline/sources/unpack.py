"""Add the members of archives and messages to a drive, as child documents."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from rnsr_pipeline.engine.executor import Workers
from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.sources.formats import CONTAINERS, reader_for
from rnsr_pipeline.sources.limits import MOST_BYTES, MOST_MEMBERS, TOO_MANY
from rnsr_pipeline.sources.members import Packed, location_of
from rnsr_pipeline.sources.walk import LITTER, Hasher

DEEPEST_NESTING = 12


def unpack(
    drive: Drive, workers: Workers, steps: tuple[Step[Any], Step[list[Packed]]], hasher: Hasher
) -> Drive:
    """`steps` are one that fails if a file may not be opened, and one that stores its members."""
    store = workers.store
    files = {file.path: file for file in drive.files}
    roots = {path: path for path in files}
    counts: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    level = drive.files
    for depth in range(DEEPEST_NESTING + 1):
        containers = [file for file in level if file.status == "ok" and file.reader in CONTAINERS]
        if not containers:
            break
        for file in containers:
            if depth == DEEPEST_NESTING:
                file.status, file.error = "failed", f"nested more than {DEEPEST_NESTING} deep"
            elif sizes[roots[file.path]] > MOST_BYTES:
                file.status, file.error = "failed", "its archive expands to more than 8 GiB"
        level = []
        for file, members in _opened(Drive(drive.folders, containers), workers, steps, hasher):
            files[file.path], root = file, roots[file.path]
            counts[root] += len(members)
            sizes[root] += sum(member.size for member in members)
            if members and counts[root] > MOST_MEMBERS:
                file.status, file.error = "failed", TOO_MANY
                continue
            for member in members:
                if child := _child(file, member, files, store):
                    files[child.path], roots[child.path] = child, root
                    level.append(child)
    return Drive(drive.folders, sorted(files.values(), key=lambda file: file.path))


def _opened(
    drive: Drive, workers: Workers, steps: tuple[Step[Any], Step[list[Packed]]], hasher: Hasher
) -> Iterator[tuple[SourceFile, list[Packed]]]:
    """A container is unpacked again if the store's copy of a member is missing or has changed."""

    def members_of(file: SourceFile) -> list[Packed]:
        return (
            Job(file, workers.settings, workers.store).run(steps[1]) if file.status == "ok" else []
        )

    def is_intact(sha256: str) -> bool:
        location = location_of(sha256, workers.store)
        return location.exists() and hasher.hash(str(location), location.stat()) == sha256

    for file in workers.run(steps, drive).drive.files:
        members = members_of(file)
        if not all(is_intact(member.sha256) for member in members if member.sha256):
            job = Job(file, workers.settings, workers.store)
            job.results.discard(job.key(steps[1]))
            (file,) = workers.run(steps, Drive(drive.folders, [file])).drive.files
            members = members_of(file)
        yield file, members


def _child(
    parent: SourceFile, member: Packed, taken: dict[str, SourceFile], store: Store
) -> SourceFile | None:
    parts = [part for part in member.name.replace("\\", "/").split("/") if part.strip(".")]
    if any(map(LITTER.fullmatch, parts)):
        return None
    name = PurePosixPath(parent.path, *parts or ["unnamed"])
    path, number = str(name), 1
    while path in taken:
        number += 1
        path = str(name.with_stem(f"{name.stem} ({number})"))
    child = SourceFile("", path, parent.source, member.size, member.sha256, parent=parent.path)
    if member.error:
        child.status, child.error = "failed", member.error
    elif member.sha256 is None:
        child.status, child.error = "skipped", member.skipped
    else:
        child.location = str(location_of(member.sha256, store))
        child.reader = reader_for(member.name)
    return child
