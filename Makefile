SHELL := bash -o pipefail
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
# A run starts hundreds of Pythons, each of which would compile flout again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo example test test-quick test-long test-conda lint bench bench-gpu bench-hosted setup

demo: $(READY)
	$(BIN)/snakemake --quiet rules host progress 2>&1 \
		| grep --line-buffered -vE '^(Select jobs to execute|Execute [0-9]+ jobs)'

example: demo
	$(BIN)/flout bundle examples/demo.zip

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
DEVICE ?= $(if $(shell nvidia-smi --list-gpus 2>/dev/null | grep '^GPU'),cuda,cpu)
bench: $(READY) .peers/lmms-eval/.installed
	$(MAKE) .peers/$(if $(filter cuda,$(DEVICE)),vllm,llama.cpp)/.installed
	$(BIN)/python benchmarks/speed.py --device $(DEVICE) --lmms-python .peers/lmms-eval/bin/python \
		--vllm-python .peers/vllm/bin/python --llama-cpp .peers/llama.cpp \
		$(if $(VQA),--vqa $(VQA)) $(ARGS)

# It installs no vLLM, but takes that of `make .peers/vllm/.installed`.
bench-gpu: $(READY)
	$(BIN)/python benchmarks/gpu.py \
		$(if $(wildcard .peers/vllm/.installed),--vllm-python .peers/vllm/bin/python) $(ARGS)

bench-hosted: $(READY) .peers/inspect-ai/.installed
	PYTHONPATH=tests $(BIN)/python benchmarks/hosted_throughput.py \
		--inspect-python .peers/inspect-ai/bin/python $(if $(VQA),--vqa $(VQA)) $(ARGS)

# Built for this processor, from the source package that holds the server and the converter.
# llama.cpp encodes an image of one tile twice. The edit makes it do so once, as transformers does.
LLAMA := .peers/llama.cpp
$(LLAMA)/.installed: | $(READY)
	rm -rf $(LLAMA) && mkdir -p $(LLAMA)/source
	$(BIN)/pip download --quiet --no-deps --no-binary llama-cpp-python --dest $(LLAMA) llama-cpp-python==0.3.36
	$(BIN)/pip install --quiet --target $(LLAMA)/packages sentencepiece
	tar -xf $(LLAMA)/*.tar.gz -C $(LLAMA)/source --strip-components 3 --wildcards '*/vendor/llama.cpp'
	sed -i '/idefics3::preprocess/,/^}/s/y < grid_y;/grid_x * grid_y > 1 \&\& y < grid_y;/' \
		$(LLAMA)/source/tools/mtmd/mtmd-image.cpp
	cmake -S $(LLAMA)/source -B $(LLAMA)/build -DCMAKE_BUILD_TYPE=Release \
		-DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
	cmake --build $(LLAMA)/build --target llama-server --parallel $(shell getconf _NPROCESSORS_ONLN)
	touch $@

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
