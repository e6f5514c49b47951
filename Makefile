PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test test-wheel lint install bench

play: install
	@$(BIN)/lifeclient

test: .venv/tools
	$(BIN)/pytest -n auto --maxprocesses 4

test-wheel: .venv/tools
	$(BIN)/pytest tests/wheel.py

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@5 tsc --noEmit --strict --checkJs --target es2023 lifed/web/*.js

# About a quarter of an hour. It needs Linux and Debian's golly; lifelib is used if it installs.
bench: .venv/tools
	-$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks

install: .venv/product

# The two runs compile the kernels, so that the first Play does not wait for them.
.venv/product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lifed needs Python 3.11 or newer")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/lifed run docs/examples/inputfile > /dev/null & \
		$(BIN)/lifed run patterns/glider.rle --generations 1 > /dev/null; wait
	@touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	@touch $@
