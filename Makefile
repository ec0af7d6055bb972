PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test test-slow lint dagster pins

demo: install
	$(BIN)/rnsr ingest examples/matter -o matter.db
	$(BIN)/rnsr sql matter.db "SELECT currency, SUM(total) AS unpaid FROM invoices \
	  WHERE number NOT IN (SELECT invoice_no FROM f_remittance) GROUP BY 1"
	$(BIN)/rnsr query matter.db "What is the supplier's limit of liability now?"

install: .venv/installed

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements-dev.txt --editable '.[dev]'
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2

test-slow: install
	$(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dagster: install
	DAGSTER_HOME=$(CURDIR)/dagster_home $(BIN)/dagster dev

# Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
	  pyproject.toml --output-file requirements-dev.txt
