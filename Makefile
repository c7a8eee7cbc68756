SHELL := bash -o pipefail
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
# A run starts hundreds of Pythons, each of which would compile flout again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick test-long test-conda lint bench bench-hosted setup

demo: $(READY)
	$(BIN)/snakemake --quiet rules host progress 2>&1 \
		| grep --line-buffered -vE '^(Select jobs to execute|Execute [0-9]+ jobs)'

# Idle PyTorch threads would otherwise spin on the cores that the other test process needs.
test: $(READY)
	OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadgroup -m "not long"

test-quick: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup -m "not slow and not long"

test-long: $(READY)
	OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadgroup -m long

# The default study and table 5, on SLURM, in conda envs, from a Python that has only Snakemake.
# It needs `conda` and a cluster, such as that of `tests/local-slurm start`.
STUDY ?= $(or $(TMPDIR),/tmp)/flout-conda
test-conda:
	$(PYTHON) -m venv $(STUDY)/launcher
	$(STUDY)/launcher/bin/pip install --quiet --constraint constraints.txt --requirement envs/launcher.txt
	$(STUDY)/launcher/bin/pip install --quiet --no-deps --editable .
	! $(STUDY)/launcher/bin/pip list | grep -E '^(torch|scipy|statsmodels|pandera) '
	FLOUT_ALLOW_CPU=1 $(STUDY)/launcher/bin/snakemake all results/table5.csv --profile slurm --sdm conda \
		--directory $(STUDY) $(ARGS)
	grep -q 'Does training remove it?' $(STUDY)/results/report.html

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# A folder with VQA v2's val2014 files. Without one, the demo's photographs serve.
VQA ?= $(wildcard ../shared/data/vqav2)
bench: $(READY) .peers/lmms-eval/.installed
	$(BIN)/python benchmarks/speed.py --lmms-python .peers/lmms-eval/bin/python \
		$(if $(VQA),--vqa $(VQA)) $(ARGS)

bench-hosted: $(READY) .peers/inspect-ai/.installed
	PYTHONPATH=tests $(BIN)/python benchmarks/hosted_throughput.py \
		--inspect-python .peers/inspect-ai/bin/python $(if $(VQA),--vqa $(VQA)) $(ARGS)

.peers/%/.installed: benchmarks/peers/%.txt
	$(PYTHON) -m venv .peers/$*
	.peers/$*/bin/pip install --quiet --no-compile --requirement $<
	touch $@

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("flout needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_FLAGS) --constraint constraints.txt --editable '.[local,hosted,demo,dev]'
	touch $@
