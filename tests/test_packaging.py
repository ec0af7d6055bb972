import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from rnsr_pipeline.engine.code_version import DISTRIBUTIONS
from rnsr_query.cli.plugins import PIPELINE_COMMANDS
from tests.conftest import ROOT

PROVIDERS = packages_distributions()
EXTRAS = ("embeddings", "examples", "frames", "mcp", "monty")
LARGEST_QUERY_INSTALL = 150e6  # bytes


def plain(name):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()


def project(folder):
    return tomllib.loads((ROOT / folder / "pyproject.toml").read_text("utf-8"))["project"]


def requirements(folder, *extras):
    found = project(folder)
    return found["dependencies"] + [r for e in extras for r in found["optional-dependencies"][e]]


def imported(*folders):
    names = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module.partition(".")[0])
    return {n for n in names - sys.stdlib_module_names if not (ROOT / n).is_dir()}


@pytest.mark.parametrize(
    ("folders", "declared"),
    [
        (["rnsr_query"], ("rnsr_query", *EXTRAS)),
        (["rnsr_query", "rnsr_pipeline"], (".", "dask")),
        (["tests", "examples"], (".", "dev")),
    ],
)
def test_every_library_that_is_imported_is_declared(folders, declared):
    names = set(map(plain, requirements(*declared)))
    assert [n for n in imported(*folders) if names.isdisjoint(map(plain, [n, *PROVIDERS[n]]))] == []


def test_the_whole_product_has_all_that_the_query_distribution_has():
    needed = {found.partition(";")[0] for found in requirements("rnsr_query", *EXTRAS)}
    assert needed <= set(requirements("."))
    assert tuple(project(".")["entry-points"]["rnsr.commands"]) == PIPELINE_COMMANDS


def test_each_library_behind_a_step_is_known_by_its_distribution():
    unknown = [
        name
        for name in imported("rnsr_pipeline")
        if set(map(plain, PROVIDERS[name])).isdisjoint(map(plain, DISTRIBUTIONS.get(name, [name])))
    ]
    assert unknown == []


@pytest.mark.slow
def test_the_query_distribution_is_small_and_works_alone(tmp_path, matter_db):
    def run(*command):
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    run(sys.executable, "-m", "venv", "--without-pip", "env")
    pins = ["--constraint", ROOT / "requirements-dev.txt"]
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python", "install"]
    assert run(*pip, *pins, ROOT / "rnsr_query").returncode == 0
    assert (
        sum(512 * path.lstat().st_blocks for path in (tmp_path / "env").rglob("*"))
        < LARGEST_QUERY_INSTALL
    )

    def rnsr(*arguments):
        return run(tmp_path / "env/bin/rnsr", *arguments)

    total = rnsr("sql", matter_db, "SELECT SUM(amount_paid) FROM f_remittance")
    assert "285760.54" in total.stdout
    assert "amendment" in rnsr("query", matter_db, "limit of liability").stdout
    assert rnsr("export", matter_db, "f_remittance", "-o", "a.xlsx").returncode == 0
    assert "[mcp]" in rnsr("mcp", matter_db).stderr
    assert "[frames]" in rnsr("export", matter_db, "f_remittance", "-o", "a.parquet").stderr
    assert "[embeddings]" in rnsr("search", matter_db, "liability", "--rung", "4").stderr
    for arguments in (["ingest", "."], ["sql", ".", "SELECT 1"]):
        assert "needs the whole product" in rnsr(*arguments).stderr
