import json
import os
import time

import dagster as dg
import pytest

from rnsr_pipeline.defs.build import build_definitions
from rnsr_query import open_corpus
from tests.conftest import ROOT, files_holding, write_files
from tests.documents import Pdf, bill, scan


@pytest.fixture
def instance(tmp_path):
    home = tmp_path / "data" / "dagster" / "home"
    write_files(home, {"dagster.yaml": (ROOT / "dagster.yaml").read_bytes()})
    with dg.DagsterInstance.from_config(str(home)) as instance:
        yield instance


@pytest.fixture
def run(instance, configure):
    def run(job="ingest", partition="case", **options):
        job = build_definitions().resolve_job_def(job)
        return job.execute_in_process(
            partition_key=partition, instance=instance, raise_on_error=False, **options
        )

    return run


def made(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization for event in events}


def computed(result):
    return {
        name: m.metadata["computed"].value
        for name, m in made(result).items()
        if "computed" in m.metadata
    }


def test_the_assets_publish_what_the_cli_does(rnsr, run, drive, tmp_path, monkeypatch):
    write_files(
        drive, {"broken.pdf": "?", "a.pdf": bill(), "b.pdf": bill("390.85"), "c.txt": "A note"}
    )
    assert computed(run())["parsed_pages"] == 3
    monkeypatch.setenv("RNSR_CACHE_DIR", str(tmp_path / "another-store"))
    assert rnsr("ingest", drive, "-o", "cli.db").exit_code == 0
    with open_corpus("case") as ours, open_corpus("cli.db") as theirs:
        assert ours.manifest["digest"] == theirs.manifest["digest"]
        assert ours.manifest["unread"][0]["path"] == "broken.pdf"


def test_only_what_changed_is_computed(run, drive, configure):
    def versions(result):
        return {name: m.tags["dagster/data_version"] for name, m in made(result).items()}

    write_files(drive, {"a.pdf": bill(), "b.txt": "A note", "c.txt": "Another"})
    first, again = run(), run()
    assert not any(computed(again).values()) and versions(first) == versions(again)
    write_files(drive, {"b.txt": "A new note"})
    (drive / "c.txt").unlink()
    assert computed(before := run())["parsed_pages"] == 1
    with open_corpus("case") as corpus:
        assert corpus.sql("SELECT path FROM documents").rows == [("a.pdf",), ("b.txt",)]
    configure(top="chunk_size = 500")
    rechunked = run()
    following = {"chunks", "fts_index", "manifest", "corpus_db"}
    assert {name for name, count in computed(rechunked).items() if count} == following
    assert {
        name for name, _ in versions(rechunked).items() - versions(before).items()
    } == following - {"corpus_db"}


def test_a_failed_gate_blocks_publishing_and_says_why(run, drive, configure):
    write_files(drive, {"a.pdf": bill(), "b.pdf": bill("390.85")})
    configure("gate.max_untrusted_share = 0.1")
    result = run()
    failed = {
        e.check_name: e.metadata for e in result.get_asset_check_evaluations() if not e.passed
    }
    assert not result.success and "corpus_db" not in made(result)
    assert "1 of 2 tables are untrusted" in failed["few_tables_are_untrusted"]["why"].value
    (listed,) = failed["every_table_adds_up"]["tables"].records
    assert (listed.data["document"], listed.data["page"]) == (
        "b.pdf",
        "1",
    ) and "390.85" in listed.data["failed"]
    assert not run(asset_selection=[dg.AssetKey("corpus_db")]).success
    assert run(run_config={"resources": {"corpora": {"config": {"force": True}}}}).success


def test_failed_calls_are_partitions_and_are_retried(run, drive, instance, model, monkeypatch):
    monkeypatch.setenv("RNSR_VISION_MODEL", "eyes")
    write_files(drive, {"a.pdf": scan(), "b.txt": "A note"})
    model.otherwise = 503
    seen = made(run())["documents_needing_attention"]
    assert instance.get_dynamic_partitions("needs_attention") == [seen.partition]
    assert "503" in seen.metadata["unread"].value
    assert not run("retry_failed").success
    model.otherwise = "Signed in May"
    assert run("__ASSET_JOB", seen.partition, asset_selection=[seen.asset_key]).success
    write_files(drive, {"a.pdf": scan("Signed again")})
    model.script = [503] * 5
    run()
    assert run(
        "retry_failed", run_config={"ops": {"retry_failed_calls": {"config": {"model": "other"}}}}
    ).success
    assert (
        model.requests[-1]["model"] == "other"
        and instance.get_dynamic_partitions("needs_attention") == []
    )
    with open_corpus("case") as corpus:
        assert corpus.search("signed")[0].path == "a.pdf"


def test_the_sensor_waits_for_files_to_settle(drive, instance, configure):
    configure("settle_seconds = 0.3\nschedule = '0 2 * * *'")
    definitions = build_definitions()
    context = dg.build_sensor_context(instance=instance, definitions=definitions)

    def starts():
        return isinstance(definitions.resolve_sensor_def("case_changes")(context), dg.RunRequest)

    def settles():
        early = starts()
        time.sleep(0.35)
        return early, starts(), starts()

    write_files(drive, {"a.txt": "A note"})
    assert settles() == (False, True, False)
    write_files(drive, {"~$a.txt": "a lock file"})
    assert settles() == (False, False, False)
    os.utime(drive / "a.txt", (5, 5))
    assert settles() == (False, True, False)
    assert len(json.loads(context.cursor)) == 3
    tick = dg.build_schedule_context(instance, repository_def=definitions.get_repository_def())
    (request,) = definitions.resolve_schedule_def("case_schedule").evaluate_tick(tick).run_requests
    assert request.partition_key == "case"


def test_gc_leaves_nothing_of_a_deleted_file(rnsr, run, drive, tmp_path, instance):
    rows = [["Item", "Amount"], ["Zanzibar fee", "110.25"], ["Fuel", "40.10"], ["Total", "190.35"]]
    write_files(drive, {"zanzibar.pdf": Pdf().rows(100, rows).bytes(), "a.pdf": bill()})
    run()
    assert files_holding(tmp_path / "data" / "dagster", b"Zanzibar")
    (drive / "zanzibar.pdf").unlink()
    assert "still holds" in rnsr("gc").stderr
    kept = run()
    assert rnsr("gc").exit_code == 0
    assert files_holding(tmp_path, b"anzibar") == []
    assert [r.run_id for r in instance.get_runs()] == [kept.run_id]
    assert computed(run())["parsed_pages"] == 0


def test_the_workspace_loads_the_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    from rnsr_pipeline.definitions import defs

    dg.Definitions.validate_loadable(defs)
    assert defs.resolve_job_def("ingest").partitions_def.get_partition_keys() == ["matter"]
