SHELL := bash -o pipefail
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test lint bench setup

demo: $(READY)
	$(BIN)/snakemake --quiet rules host progress 2>&1 \
		| grep --line-buffered -vE '^(Select jobs to execute|Execute [0-9]+ jobs)'

# Idle PyTorch threads would otherwise spin on the cores that the other test process needs.
test: $(READY)
	OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

bench: $(READY)
	$(BIN)/python benchmarks/fast_path.py

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("flout needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[local,hosted,demo,dev]'
	touch $@
