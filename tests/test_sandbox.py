import pytest

from rnsr_query import load_settings, open_corpus
from rnsr_query.sandbox.base import SandboxUnavailable


@pytest.fixture(params=["cpython", "monty"])
def run(request, matter_db, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-secret-key")
    with open_corpus(matter_db) as corpus:
        try:
            started = corpus.start_run(["?"], load_settings(sandbox=request.param, cell_seconds=1))
        except SandboxUnavailable as reason:
            pytest.skip(str(reason))
        with started:
            yield lambda code: started.sandbox.run(code, 1.0)


def test_variables_last_and_the_tools_work(run):
    assert (
        run(
            "rows = db.execute('SELECT doc_id FROM documents WHERE path LIKE ?', ('%amend%',))"
        ).error
        is None
    )
    assert run("[doc_id for (doc_id,) in rows]").output == "['amendment_1', 'amendment_2']\n"
    assert (
        run("print('45 days' in doc['amendment_1'], len(doc.pages('amendment_1')))").output
        == "True 1\n"
    )
    assert run("search('timesheets', k=1)[0]['page'], manifest['documents']").output == "(1, 57)\n"
    assert run("verify(['no such words anywhere'])[0]['ok']").output == "False\n"
    assert run("len([db.execute('SELECT 1').fetchone() for _ in range(1100)])").output == "1100\n"


def test_errors_are_shown_and_output_is_capped(run):
    result = run("print('before')\n1 / 0")
    assert result.output == "before\n" and result.error.startswith("ZeroDivisionError")
    assert run("def (").error.startswith("SyntaxError")
    assert "94,001 more characters were cut" in run("print('x' * 100_000)").output


def test_final_ends_the_cell(run):
    result = run("FINAL('x')\nprint('after')")
    assert (result.output, result.error) == ("", None)


def test_no_files_processes_or_keys(run, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    attempts = [
        f"print(open({str(tmp_path / 'private.txt')!r}).read())",
        f"open({str(tmp_path / 'made')!r}, 'w')",
        f"import os\nprint(os.listdir({str(tmp_path)!r}))",
        "import os\nos.fork()",
        "import os\nprint(os.environ['OPENAI_API_KEY'])",
        "db.execute('DELETE FROM pages')",
        "db.execute('DELETE FROM annotation_log')",
        f"db.execute(\"ATTACH '{tmp_path / 'made'}' AS other\")",
        f"db.execute(\"VACUUM INTO '{tmp_path / 'made'}'\")",
    ]
    for code in attempts:
        result = run(code)
        assert result.error and not result.output, code
    assert not (tmp_path / "made").exists()


def test_no_socket_can_be_made(run):
    assert run("import socket\nsocket.socket()").error
    assert run("import ctypes\nassert ctypes.CDLL(None).socket(2, 1, 0) >= 0").error


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "while True: db.execute('SELECT 1')",
        "while True: search('rent')",
        "x = 'x' * 3_000_000_000",
    ],
)
def test_a_runaway_cell_is_stopped_and_the_next_one_runs(run, code):
    assert run(code).error
    assert run("db.execute('SELECT 7').fetchall()").output == "[(7,)]\n"


def test_an_endless_query_is_stopped(run):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    assert "stopped after" in run(f"db.execute({endless!r})").error


def test_a_group_before_a_letter_is_right_or_refused(run):
    result = run(r"print(re.sub(r'(\d)', r'\1m', '5'))")
    assert result.output == "5m\n" or "\\g<1>" in result.error
