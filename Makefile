PYTHON ?= python$(shell cat .python-version)
CORES ?= all
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: default reference setup check test test-library test-workflow test-slurm bench bench-study bench-gpu
.PHONY: test-slow test-slow-faults test-slow-studies

reference: OVERLAY := --configfile config/reference.yaml

default reference: setup
	@echo "The $@ experiment takes 15 minutes or more on 2 cores. Steps already done are skipped."
	$(BIN)/snakemake --cores $(CORES) $(OVERLAY) --quiet rules $(ARGS)
	@cat results/$@/summary.txt
	@echo
	@echo "Open results/$@/report.html. Its scores are in results/$@/metrics.csv."

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml envs/pins.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/pins.txt --editable '.[dev]'
	touch $@

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# Each part spends much of its time on one core, so they share the machine.
test: setup
	OMP_WAIT_POLICY=passive $(MAKE) --jobs 2 test-workflow test-library

test-library: check
	$(BIN)/pytest --ignore tests/workflow

test-workflow: setup
	$(BIN)/pytest tests/workflow

test-slow: test-slow-faults test-slow-studies

test-slow-faults: setup
	$(BIN)/pytest -m slow --ignore tests/workflow/test_studies.py

test-slow-studies: setup
	$(BIN)/pytest -m slow tests/workflow/test_studies.py

# Needs root, and Debian's slurm-wlm and munge.
test-slurm: setup
	$(BIN)/pytest -m slurm

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

bench-study: setup
	$(BIN)/python -m benchmarks.study

bench-gpu: setup
	$(BIN)/python -m benchmarks.gpu
