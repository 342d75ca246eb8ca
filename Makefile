PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint preflight test-spark bench bench-ingest bench-report bench-spark cli-docs

demo: $(VENV)/core
	$(BIN)/autopilot demo

test: $(VENV)/dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile -ra

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	AUTOPILOT_DATA=target/lint $(BIN)/sqlfluff lint models tests/dbt

preflight: $(VENV)/core
	$(BIN)/autopilot preflight run --all --strict

test-spark: $(VENV)/dev $(VENV)/spark
	$(BIN)/pytest -m spark -ra

bench: $(VENV)/dev
	$(BIN)/python benchmarks/scale.py $(ARGS)

bench-spark: $(VENV)/dev $(VENV)/spark
	$(BIN)/python benchmarks/scale.py --millions 1 --spark

bench-ingest bench-report: bench-%: $(VENV)/dev
	$(BIN)/python benchmarks/$*.py $(ARGS)

cli-docs: $(VENV)/dev
	$(BIN)/python tests/python/cli_reference.py > docs/cli.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) . && touch $@

$(VENV)/dev $(VENV)/spark: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$(@F)]" && touch $@ $(VENV)/core
