"""Kills, a full disk, rivals and lost workers."""

import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from rnsr_pipeline import ingest
from rnsr_query import load_settings, open_corpus
from tests.conftest import RNSR, write_files
from tests.documents import bill

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def bills(first, count):
    return {f"{n}.pdf": bill(number=first + n) for n in range(count)}


def start(*arguments, **options):
    command = [RNSR, "ingest", "drive", "--json", *arguments]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def sound_invoice_numbers():
    with open_corpus("corpus.db") as corpus:
        assert not any(corpus.check().values())
        return sorted(int(text) for (text,) in corpus.sql("SELECT text FROM fields").rows)


@posix
@pytest.mark.parametrize("kills", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_a_kill_leaves_the_old_corpus_or_the_new(drive, tmp_path, kills):
    def stored():
        return sum(b"table_rows" in p.read_bytes() for p in tmp_path.glob("cache/*/*/*/*/small"))

    rng, count, resumed = random.Random(kills), 40, 0
    write_files(drive, bills(0, count))
    started = time.monotonic()
    start().communicate()
    seconds, old = time.monotonic() - started, sound_invoice_numbers()
    for turn in range(1, kills + 1):
        write_files(drive, bills(100 * turn, count))
        new = list(range(100 * turn, 100 * turn + count))
        before, child = stored(), start(start_new_session=True)
        time.sleep(rng.uniform(0.3, 1) * seconds)
        while turn == kills and stored() == before:  # so that one run has something to resume
            time.sleep(0.01)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.communicate()
        assert sound_invoice_numbers() in (old, new)
        resumed += ingest(drive).reused
        assert (old := sound_invoice_numbers()) == new
    assert resumed and not list(tmp_path.glob(".*draft"))


@posix
@pytest.mark.parametrize("room", [500, 60_000, 250_000], ids=["results", "stages", "freezing"])
def test_a_full_disk_leaves_the_old_corpus(drive, room):
    """No file may grow past `room`, which fails a write as a full disk does."""
    import resource

    write_files(drive, bills(0, 1))
    ingest(drive)
    write_files(drive, bills(100, 30))
    child = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    error = child.communicate()[1]
    assert child.returncode == 1 and re.fullmatch("Error: corpus.db was not published: .*\n", error)
    assert sound_invoice_numbers() == [0]
    assert ingest(drive).reused == (30 if room > 500 else 0) and len(sound_invoice_numbers()) == 30


def test_two_ingests_at_once(drive):
    write_files(drive, bills(0, 30))
    results = [json.loads(child.communicate()[0]) for child in [start(), start()]]
    assert sorted(result["computed"] for result in results) == [0, 30]
    assert len(sound_invoice_numbers()) == 30


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_digest(drive, tmp_path):
    from distributed import Client

    write_files(drive, bills(0, 120))
    local = ingest(drive, "local.db").digest
    shutil.rmtree(tmp_path / "cache")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", Path(sys.executable).with_name("dask")
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        servers = []
        for role in (["scheduler", "--port", str(port)], *[["worker", address, "--no-nanny"]] * 2):
            servers.append(stack.enter_context(subprocess.Popen([dask, *role, *quiet])))
            stack.callback(servers[-1].kill)
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, 60)

        def kill_midway(activity, done, total):
            if activity == "Reading" and done > total / 3 and finished:
                servers[1].kill()
            finished.extend([activity] * (done == total))

        finished = []
        result = ingest(drive, settings=load_settings(dask_scheduler=address), progress=kill_midway)
        assert servers[1].wait(5) == -signal.SIGKILL
    assert (result.digest, result.computed, result.unread) == (local, 120, [])
