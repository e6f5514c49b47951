PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint install

play: install
	@$(BIN)/lifeclient

test: .venv/tools
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/product

# The sample run compiles the kernel, so that the first Play does not wait for it.
.venv/product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lifed needs Python 3.11 or newer")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/lifed run docs/examples/inputfile > /dev/null
	@touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	@touch $@
