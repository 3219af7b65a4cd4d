PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# macOS has GNU make 3.81 and Python 3.9. This file needs no newer make, and says when Python is too old.
PYTHON_FITS = $(shell $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo yes)
TOO_OLD = Python 3.11 or newer is needed, and $(PYTHON) is not. Name one, as with PYTHON=python3.13
NEW_VENV = $(if $(PYTHON_FITS),$(PYTHON) -m venv $(VENV),$(error $(TOO_OLD)))

.PHONY: test quick demo bench install docs golden pins

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache --no-logo
	CONTEXT_HOOKS_OFFLINE=1 HOME="$(abspath $(VENV))" $(BIN)/context-hooks check --worktree
	$(BIN)/pytest -q -n auto

quick: install
	$(BIN)/pytest -q -m "not slow"

demo: $(VENV)/.installed-demo
	@$(BIN)/python tests/demo.py

# PARTS=vault runs one part only.
bench: install .venv-rivals/.installed
	RIVALS_BIN="$(CURDIR)/.venv-rivals/bin" PYTHONPATH=tests $(BIN)/python -m benchmarks.run $(PARTS)

golden: install
	RECORD_GOLDEN=1 $(BIN)/pytest -q -k test_the_output_is_as_recorded

docs: install
	$(BIN)/python -c 'from context_hooks.commands.explain import rules_page; print(rules_page())' > docs/rules.md
	$(BIN)/python -c 'import json; from context_hooks.config.keys import schema; print(json.dumps(schema(), indent=2))' > docs/config.schema.json

# The exact versions that action.yml installs, with the build backend.
pins: install
	echo hatchling | $(BIN)/uv pip compile -q --python-version 3.13 --no-header --no-annotate pyproject.toml - > action-requirements.txt

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(NEW_VENV)
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@

$(VENV)/.installed-demo: pyproject.toml
	$(NEW_VENV)
	$(BIN)/pip install -q -e . pre-commit
	@touch $@

.venv-rivals/.installed:
	$(PYTHON) -m venv .venv-rivals
	.venv-rivals/bin/pip install -q agnix skillsaw
	@touch $@
