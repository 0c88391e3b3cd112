PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test slow prove exhaustive mutants lint bench ratios installs clean

demo: install
	$(BIN)/cardproof verify
	$(BIN)/cardproof ask tower-siege.dead-deal
	$(BIN)/cardproof bench

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardproof needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@

test: install
	$(BIN)/pytest -q -n auto --maxprocesses 4

slow: install
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m slow
	CARDPROOF_YARDSTICKS=none $(BIN)/pytest -q benchmarks --benchmark-disable

prove: install
	$(BIN)/cardproof prove

exhaustive: install
	$(BIN)/cardproof verify --exhaustive

mutants: install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[mutation]'
	$(BIN)/python -m tests.mutation.against_verify --rare
	$(BIN)/python -m tests.mutation.against_verify --sample 200

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/pytest -q benchmarks

ratios: install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[bench]'
	CARDPROOF_SAVE_SPEEDS=1 $(BIN)/pytest -q benchmarks/ratios

installs:
	.ci/check-installs

clean:
	rm -rf .venv
