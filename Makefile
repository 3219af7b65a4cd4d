PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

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

demo: install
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
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@

.venv-rivals/.installed:
	$(PYTHON) -m venv .venv-rivals
	.venv-rivals/bin/pip install -q agnix skillsaw
	@touch $@
