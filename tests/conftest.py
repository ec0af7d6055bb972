import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import rnsr_pipeline
from rnsr_query import load_settings, open_corpus
from rnsr_query.cli import main
from tests.model_server import ModelServer

RNSR = str(Path(sys.executable).with_name("rnsr"))
ROOT = Path(__file__).parents[1]
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


def isolate(patch, home):
    for name in list(os.environ):
        if name.startswith(("RNSR_", "OPENAI_")):
            patch.delenv(name)
    patch.setenv("RNSR_CACHE_DIR", str(home / "cache"))
    patch.setenv("RNSR_DATA_DIR", str(home / "data"))
    patch.delenv("DAGSTER_HOME", raising=False)
    patch.chdir(home)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def drive(tmp_path):
    folder = tmp_path / "drive"
    folder.mkdir()
    return folder


@pytest.fixture
def build(drive, tmp_path):
    """Write files into the drive, ingest it and open the corpus."""
    opened = []

    def build(files=None, **flags):
        write_files(drive, files or {})
        rnsr_pipeline.ingest(drive, tmp_path / "corpus.db", settings=load_settings(**flags))
        opened.append(open_corpus(tmp_path / "corpus.db"))
        return opened[-1]

    yield build
    for corpus in opened:
        corpus.close()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def shared_corpus(factory, files):
    """A corpus for a fixture that many tests share. `files` is a dict or a folder."""
    home = factory.mktemp("shared")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, home)
        if isinstance(files, dict):
            write_files(home / "drive", files)
        else:
            shutil.copytree(files, home / "drive")
            shutil.copy(ROOT / "rnsr.toml", home)
        return rnsr_pipeline.ingest(home / "drive", home / "corpus.db").corpus


@pytest.fixture(scope="session")
def matter_db(tmp_path_factory):
    return shared_corpus(tmp_path_factory, ROOT / "examples" / "matter")


@pytest.fixture
def matter(matter_db):
    with open_corpus(matter_db) as corpus:
        yield corpus


@pytest.fixture
def rnsr():
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test-secret-key")
        monkeypatch.setenv("RNSR_ROOT_MODEL", "scripted")
        yield server


@pytest.fixture
def configure(drive, tmp_path):
    """Name the drive "case" in rnsr.toml, with more lines if they are given."""

    def configure(more="", top=""):
        (tmp_path / "rnsr.toml").write_text(f"{top}\n[corpora.case]\npaths = ['drive']\n{more}")

    configure()
    return configure


def files_holding(folder, word):
    return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()]


@pytest.fixture
def repl():
    """Run cells in the sandbox, and return all that they printed."""

    def repl(corpus, *cells):
        return (
            CliRunner()
            .invoke(main, ["repl", str(corpus)], "\n# %%\n".join(cells), catch_exceptions=False)
            .output
        )

    return repl
