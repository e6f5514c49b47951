PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test test-cluster test-slow test-page test-wheel test-windows windows-tools \
	test-arm arm-tools lint install kernels bench

play: install
	@$(BIN)/lifeclient

# Tests and benchmarks start hundreds of programs. Without bytecode, each compiles its modules again.
unexport PYTHONDONTWRITEBYTECODE

PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
# Whole programs in a terminal or a shell, repeated kills, the search, the compiler, and whole matches.
SLOW := tests/end_to_end tests/slow tests/released/test_shell_lines.py \
	tests/store/test_durability.py tests/analysis/search tests/engine/ash \
	tests/client/test_tournament.py tests/client/test_challenges.py tests/store/test_migrations.py \
	tests/features/classroom/test_grading.py tests/server/test_fuzz.py tests/compiler \
	tests/engine/kernels/test_jit.py tests/analysis/questions/test_origins.py \
	tests/game/history/test_replay.py tests/features/matches/test_lobby.py \
	tests/features/matches/test_archive.py

test: kernels
	$(PYTEST) $(addprefix --ignore ,$(SLOW) tests/cluster)

test-slow: kernels
	$(PYTEST) $(SLOW) --ignore tests/end_to_end/page

test-cluster: kernels
	$(PYTEST) tests/cluster

test-page: kernels
	$(PYTEST) tests/end_to_end/page

test-wheel: .venv/tools
	$(BIN)/pytest tests/wheel.py

# Installs another platform's wheels of lifed's dependencies and of pytest, from the target's folder.
define INSTALL_WHEELS
$(PYTHON) -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print(*project["dependencies"], sep="\n")' > $(@D)/requirements.txt
$(PYTHON) -m venv $(@D)/installer
$(@D)/installer/bin/pip install --quiet --upgrade --no-compile --only-binary=:all: \
	--python-version 3.11 --requirement $(@D)/requirements.txt \
	hypothesis pytest pytest-asyncio pytest-timeout
endef

# Windows' own Python and wheels, under wine. numpy needs Microsoft's ucrtbase, not wine's.
WINDOWS := $(CURDIR)/.windows
WINDOWS_TESTS ?= tests/server tests/store tests/client/shell tests/client/test_connecting.py \
	tests/client/tui/test_autostart.py tests/engine/kernels tests/compiler
WINE := env -u PYTHONPATH WINEPREFIX="$(WINDOWS)/wine" WINEDEBUG=-all \
	WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b' \
	WINEPATH="Z:$(WINDOWS)/python/Library/bin" NUMBA_CACHE_DIR="Z:$(WINDOWS)/kernels" \
	PYTHONPYCACHEPREFIX="Z:$(WINDOWS)/bytecode" OPENSSL_CONF=nul wine

# Python does not start under wine with its output in a file, so it always writes to a pipe.
test-windows .windows/ready: SHELL := bash
test-windows .windows/ready: .SHELLFLAGS := -o pipefail -c

test-windows: .windows/ready
	@$(WINE) .windows/python/python.exe -m pytest -p no:cacheprovider -ra $(WINDOWS_TESTS) \
		< /dev/null 2>&1 | cat

windows-tools:
	@command -v wine > /dev/null || { \
		echo "test-windows needs wine: on Debian, apt-get install wine wine64" >&2; exit 1; }
	@command -v micromamba > /dev/null || { \
		echo "test-windows needs micromamba, to fetch Windows' Python from conda-forge" >&2; exit 1; }

# pip picks dependencies for the system that it runs on, so colorama is named here. The link gives
# wine the share that Windows has for its own drive.
.windows/ready: pyproject.toml | windows-tools
	rm -rf .windows
	micromamba create --yes --quiet --prefix "$(WINDOWS)/python" --platform win-64 \
		--override-channels --channel conda-forge python=3.11
	$(INSTALL_WHEELS) --platform win_amd64 --target .windows/python/Lib/site-packages \
		colorama 'psycopg[binary]' python-sat pip setuptools
	@$(WINE) winecfg -v win10
	mkdir -p .windows/wine/dosdevices/unc/localhost
	ln -s ../../../drive_c '.windows/wine/dosdevices/unc/localhost/c$$'
	@$(WINE) .windows/python/python.exe -m pip install --quiet --no-index --no-deps \
		--no-build-isolation --no-warn-script-location --editable . < /dev/null 2>&1 | cat
	@touch $@

# The Python and wheels of 64-bit ARM Linux, under qemu, where compiling outlasts a test's usual time.
ARM := $(CURDIR)/.arm
ARM_TESTS ?= tests/engine

test-arm: .arm/ready
	env -u PYTHONPATH NUMBA_CACHE_DIR="$(ARM)/kernels" \
		.arm/python/bin/emulated -m pytest -p no:cacheprovider -ra --timeout 3600 $(ARM_TESTS)

arm-tools:
	@command -v qemu-aarch64-static > /dev/null || { \
		echo "test-arm needs qemu: on Debian, apt-get install qemu-user-static" >&2; exit 1; }
	@command -v micromamba > /dev/null || { \
		echo "test-arm needs micromamba, to fetch ARM's Python from conda-forge" >&2; exit 1; }

# Python takes the script for its own executable, so the programs that it starts are emulated too.
.arm/ready: pyproject.toml | arm-tools
	rm -rf .arm
	micromamba create --yes --quiet --prefix "$(ARM)/python" --platform linux-aarch64 \
		--override-channels --channel conda-forge python=3.11 sysroot_linux-aarch64=2.28
	$(INSTALL_WHEELS) --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
		--target .arm/python/lib/python3.11/site-packages
	printf '#!/bin/sh\nexec qemu-aarch64-static -cpu neoverse-n1 -L "%s" -0 "$$0" "%s" "$$@"\n' \
		"$(ARM)/python/aarch64-conda-linux-gnu/sysroot" "$(ARM)/python/bin/python3.11" \
		> .arm/python/bin/emulated
	chmod +x .arm/python/bin/emulated
	.arm/python/bin/emulated -m pip install --quiet --no-index --no-deps --no-build-isolation \
		--no-warn-script-location --editable .
	@touch $@

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python tools/page_types.py build/protocol.d.ts
	npx --yes --package typescript@5 tsc --noEmit --strict --checkJs --noUnusedLocals --target es2023 \
		build/protocol.d.ts lifed/web/main.js

# About 50 minutes and 3 GiB. It needs Linux and Debian's golly, nats-server and postgresql.
# lifelib is used if it installs.
bench: kernels
	-$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks

install: .venv/product

# Otherwise tests would wait for the compiler beside one another, and benchmarks would time it.
kernels: .venv/tools
	$(BIN)/lifed compile

.venv/product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lifed needs Python 3.11 or newer")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[sat]'
	@touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --no-compile --editable '.[test,lint]'
	@touch $@
