# `make web` or `make play` is all that a player needs. Each target first sets up what it uses, in .venv.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: play web phone site pocket large-muse test test-all test-windows lint bench pictures

play: $(VENV)/.muse
	@$(BIN)/grimoire $(ARGS)

web: $(VENV)/.muse
	@$(BIN)/grimoire web $(ARGS)

phone: $(VENV)/.muse
	@$(BIN)/grimoire web --phone $(ARGS)

site: $(VENV)/.muse pocket/node_modules
	@$(BIN)/python -m pocket.build dist/site
	@echo "The site is in dist/site. docs/pocket.md says how to publish it."

pocket: site
	@$(BIN)/python -m pocket.serve dist/site

large-muse: $(VENV)/.muse
	@$(INSTALL) --only-binary :all: -e '.[muse-large]'
	@echo "Installed. Ask the muse for a spell, and choose the large model."

test: $(VENV)/.dev
	$(BIN)/python -m compileall -q companion
	$(BIN)/python -m pytest -q -n auto

test-all: test $(VENV)/.checks node_modules site
	$(BIN)/python -m pytest -q -m heavy

test-windows: $(VENV)/.checks
	PATH="$(abspath $(BIN)):$$PATH" tests/install/wine.sh -m pytest -q $(ARGS)

lint: $(VENV)/.checks node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: $(VENV)/.checks site
	$(BIN)/python -m compileall -q companion
	$(BIN)/python -m benchmarks

pictures: $(VENV)/.checks
	$(BIN)/python docs/pictures/glyph_tables.py
	$(BIN)/python docs/pictures/example.py
	$(BIN)/python docs/pictures/web.py

$(VENV)/.game: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "GRIMOIRE needs Python 3.11 or later. Name one, as in: make play PYTHON=python3.12")'
	@echo "Setting up in $(VENV). This happens once, and takes a minute or two."
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) -e .
	@$(BIN)/python -m compileall -q companion
	@touch $@

# The large model's library is only for a player who already has such a model, or has named one.
$(VENV)/.muse: $(VENV)/.game
	@for part in small $$($(BIN)/python -m companion.muse.models.extras_wanted); do \
	    $(INSTALL) --only-binary :all: -e ".[muse-$$part]" 2>$(VENV)/muse-$$part.log || \
	    echo "The muse's $$part model cannot be installed here ($(VENV)/muse-$$part.log says why). The whole game works without it."; \
	done
	@touch $@

$(VENV)/.dev: $(VENV)/.game
	@$(INSTALL) -e '.[dev]'
	@touch $@

$(VENV)/.checks: $(VENV)/.dev
	@$(INSTALL) -e '.[muse,checks]'
	@touch $@

node_modules: package.json
	@npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

pocket/node_modules: pocket/package.json
	@cd pocket && npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
