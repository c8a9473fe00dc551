PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check

.PHONY: run test test-quick test-postgres simulate lint codes pictures wheel-check bench train-reader

run: .venv/installed
	$(BIN)/python manage.py serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# Only the engine and view tests: none that needs a browser or another process, or works at length.
test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow" $(ARGS)

# All the tests, on a throwaway PostgreSQL.
test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.services $(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# A long run of the simulator, on a new seed unless SEED is given. See docs/programmers/simulator.md.
SEED ?= $(shell date +%s)
RUNS ?= 150
simulate: .venv/installed-dev
	SIMULATE_SEED=$(SEED) SIMULATE_RUNS=$(RUNS) SIMULATE_ACTIONS=40 \
		$(BIN)/pytest tests/simulator $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Brings the manual's list of refusal codes up to date with the source.
codes: .venv/installed-dev
	$(BIN)/python -m tests.refusal_codes

# Retakes the manual's screenshots from a fresh demo. Needs Chromium.
pictures: .venv/installed-dev
	$(BIN)/python -m tests.pictures

wheel-check: .venv/installed-dev
	.ci/check-wheel

# ARGS names the parts to run, as in `make bench ARGS=booking`.
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Trains the card reader again from its seed, on Debian. See docs/programmers/card-reader.md.
FONTS = $(shell cat vision/training/debian-packages.txt)
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
train-reader: build/training/installed
	build/training/bin/python -m vision.training

build/training/installed: vision/training/requirements.txt vision/training/debian-packages.txt
	$(SUDO) apt-get update -qq
	$(SUDO) apt-get install -qq --no-install-recommends $(FONTS)
	$(PYTHON) -m venv build/training
	build/training/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

.venv/installed: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@echo "Installing packages, which takes a minute or two the first time"
	$(INSTALL) -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(INSTALL) -r requirements-dev.txt
	touch $@

.venv/installed-bench: benchmarks/requirements.txt .venv/installed
	$(INSTALL) -r benchmarks/requirements.txt
	touch $@
