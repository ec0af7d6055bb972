import dagster as dg

from rnsr_pipeline.defs.build import build_definitions
from rnsr_query import open_corpus
from tests.conftest import ROOT, write_files


def test_the_assets_publish_what_the_cli_does(rnsr, drive, tmp_path, monkeypatch):
    matter = ROOT / "examples" / "matter"
    write_files(drive, {"broken.pdf": "?"})
    (tmp_path / "rnsr.toml").write_text(f"[corpora.case]\npaths = ['{matter}', 'drive']")
    job = build_definitions().resolve_job_def("ingest")
    with dg.instance_for_test(overrides={"telemetry": {"enabled": False}}) as instance:
        result = job.execute_in_process(partition_key="case", instance=instance)
    done = {
        e.asset_key.to_user_string(): e.materialization
        for e in result.get_asset_materialization_events()
    }
    assert {
        "source_files",
        "reextracted_tables",
        "fts_index",
        "manifest",
        "corpus_db",
    } < done.keys()
    assert done["parsed_pages"].metadata["computed"].value == 53

    monkeypatch.setenv("RNSR_CACHE_DIR", str(tmp_path / "another-store"))
    assert rnsr("ingest", matter, drive, "-o", "cli.db").exit_code == 0
    with open_corpus("case.db") as ours, open_corpus("cli.db") as theirs:
        assert ours.manifest["digest"] == theirs.manifest["digest"]
        assert ours.manifest["unread"][0]["path"] == "broken.pdf"


def test_the_workspace_loads_the_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    from rnsr_pipeline.definitions import defs

    dg.Definitions.validate_loadable(defs)
    assert defs.resolve_job_def("ingest").partitions_def.get_partition_keys() == ["matter"]
