PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null || echo $(BIN)/uv)
RUNNABLE := .venv/.runnable
INSTALLED := .venv/.installed
SOURCES := requirements.lock pyproject.toml $(wildcard locale/*/*/*.po)
# One more than there are cores, since tests often wait for a server or a browser.
WORKERS := $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 8))')
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder
# They use no database, bring their own, or test the page's scripts, whose views have tests too.
NOT_REPEATED := engine nodes tables providers rendering importers browser views/test_interleaved_edits.py \
	documents commands/test_evaluate.py test_docs.py test_examples.py chat/test_mcp_conformance.py \
	operating/test_installs.py operating/test_many_machines.py operating/test_cluster_connections.py \
	operating/test_mcp_client_conformance.py operating/test_renewing_together.py

# Tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-live lint install lock bench messages docs

run: $(RUNNABLE)
	$(BIN)/provod serve $(ARGS)

test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

# Then the slow tests, and on PostgreSQL those that depend on the database.
test-all: test node_modules/.installed
	$(PYTEST) -m slow
	$(BIN)/python -m tests.support.services $(PYTEST) $(addprefix --ignore tests/,$(NOT_REPEATED))

# With real providers and messengers, for each key that is in the environment.
test-live: $(INSTALLED)
	$(BIN)/python -m tests.support.live

lint: $(INSTALLED) node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome lint --error-on-warnings --no-errors-on-unmatched
	node_modules/.bin/biome format --no-errors-on-unmatched

install: $(INSTALLED)

# LangGraph is the yardstick, and lives in an environment of its own.
bench: $(INSTALLED) .venv/bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

.venv/bench: | $(INSTALLED)
	$(UV) venv --quiet --python $(BIN)/python $@
	$(UV) pip install --quiet --python $@ --compile-bytecode --group bench

# Brings the translations' files up to date with the source. It needs gettext.
messages: | $(INSTALLED)
	$(BIN)/provod makemessages --all --no-location --no-obsolete --no-wrap --verbosity 0 \
		--ignore .venv --ignore node_modules --ignore tests --ignore benchmarks

docs: | $(INSTALLED)
	$(BIN)/python -m tests.support.reference > docs/nodes.md

lock: | $(BIN)/python $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements.lock $(ARGS)

# Only what the server needs, in the locked versions.
$(RUNNABLE): $(SOURCES) | $(BIN)/python $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --constraints requirements.lock --reinstall-package provod --editable .
	-@sh scripts/ocr-data.sh .venv
	touch $@

# And what tests and checks need.
$(INSTALLED): $(RUNNABLE)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --requirements requirements.lock
	touch $@

node_modules/.installed: package.json package-lock.json
	npm ci --silent
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
