PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
# tests/conftest.py groups the tests, and puts them in order.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

.PHONY: reproduce install test test-quick lint benchmark

reproduce: install
	$(BIN)/snakemake --cores $(CORES)

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[test]'
	touch $@

test: lint
	$(PYTEST)

# Leaves out the tests that start Slurm or install the package afresh.
test-quick: lint
	$(PYTEST) -m 'not slurm and not installed'

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile workflow/rules

benchmark: install
	$(BIN)/python -m benchmarks.engines
