PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile -ra

.PHONY: demo test test-slow inspect actionlint lint preflight test-agents test-spark bench bench-everyday bench-ingest bench-masking bench-report bench-review bench-spark fuzz docs

demo: $(VENV)/core
	@$(BIN)/autopilot demo

test: $(VENV)/dev
	$(PYTEST)

test-slow: $(VENV)/dev
	$(PYTEST) -m slow

# For the tests of Inspect's reader and scorer. It needs an older fsspec than our buckets do, and so a venv of its own.
inspect: | $(BIN)/python
	$(PYTHON) -m venv .venv/inspect
	.venv/inspect/bin/python -m pip install --quiet inspect-ai==0.3.298 --editable .

# actionlint checks the GitHub Action in the tests. It is on conda-forge, for which py-rattler is a client.
actionlint: | $(BIN)/python
	$(BIN)/python -m pip install --quiet py-rattler==0.30.0
	$(BIN)/python .ci/actionlint.py "$(CURDIR)/.venv/actionlint"

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	AUTOPILOT_DATA=target/lint $(BIN)/sqlfluff lint models tests/dbt

preflight: $(VENV)/core
	$(BIN)/autopilot preflight run --all --strict

test-agents: $(VENV)/dev .venv/agents/installed
	$(BIN)/pytest tests/agents -ra

# No install script runs, so that no agent starts outside the tests' network namespace.
.venv/agents/installed: tests/agents/package.json
	mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund --no-update-notifier
	touch $@

test-spark: $(VENV)/dev $(VENV)/spark
	$(BIN)/pytest -m spark -ra

bench: $(VENV)/dev .venv/scout/installed
	$(BIN)/python benchmarks/speed.py --scout .venv/scout/bin/python $(ARGS)

.venv/scout/installed: | $(BIN)/python
	$(PYTHON) -m venv $(@D) && $(@D)/bin/python -m pip install --quiet inspect-scout==0.7.1 && touch $@

bench-spark: $(VENV)/dev $(VENV)/spark
	$(BIN)/python benchmarks/speed.py --millions 1 --spark

bench-everyday bench-ingest bench-masking bench-report: bench-%: $(VENV)/dev
	$(BIN)/python benchmarks/$*.py $(ARGS)

bench-review: $(VENV)/dev
	$(BIN)/python benchmarks/reviewer.py
	$(BIN)/python benchmarks/marking.py

fuzz: $(VENV)/dev
	$(BIN)/python benchmarks/fuzz.py $(ARGS)

docs: $(VENV)/dev
	$(BIN)/python tests/python/reference.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || { \
		echo "Autopilot needs Python 3.11, 3.12 or 3.13, and $(PYTHON) is $$($(PYTHON) --version 2>&1)." \
			"Name another: make PYTHON=python3.13" >&2; exit 1; }
	@$(PYTHON) -m venv $(VENV)

$(VENV)/core: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV)…" && $(INSTALL) . && touch $@

$(VENV)/dev $(VENV)/spark: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$(@F)]" && touch $@ $(VENV)/core
