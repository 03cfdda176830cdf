PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PEERS := tests/bench/peers/requirements
# Segue starts many processes, and without a cache each would compile every library anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install demo test test-commands test-parts bench bench-scale lint pins asyncapi fuzz chaos

help: ## List these targets
	@grep -E '^[a-z-]+:.*##' Makefile | sed -E 's/:.*## /\t/'

install: $(INSTALLED) ## Install Segue and its tools into .venv

demo: $(INSTALLED) ## Run the whole pipeline on simulated listeners, or on DATA=path
	@$(BIN)/segue demo $(if $(DATA),"$$DATA")

test: $(INSTALLED) ## Run all tests; they start the servers that they need
	@$(MAKE) --no-print-directory --jobs 2 --keep-going --output-sync test-commands test-parts

# Two halves of about the same length, each with servers of its own.
FIRST_HALF := tests/e2e tests/fuzz tests/integration/test_security.py
test-commands:
	$(BIN)/pytest $(FIRST_HALF)

test-parts:
	$(BIN)/pytest $(addprefix --ignore=,$(FIRST_HALF))

bench: $(INSTALLED) .venv-peers/installed ## Measure speed beside peers; ARGS="--size 0.1" is quicker
	$(BIN)/python -m tests.bench $(ARGS)

bench-scale: $(INSTALLED) ## Measure 40 million listens, 200,000 listeners, idling and a cluster
	$(BIN)/python -m tests.bench --at-scale $(ARGS)

chaos: $(INSTALLED) ## Inject 106 faults under traffic; ARGS="--seed 1 --only kill" picks others
	$(BIN)/python -m tests.chaos $(ARGS)

fuzz: $(INSTALLED) ## Fuzz each parser for a minute; ARGS="edits --seconds 600" picks one
	$(BIN)/uv pip install --quiet --python .venv -c constraints.txt atheris
	$(BIN)/python -m tests.fuzz $(ARGS)

asyncapi: $(INSTALLED) ## Generate docs/asyncapi.yaml from the contracts
	$(BIN)/python deploy/asyncapi.py

lint: $(INSTALLED) ## Check style, types and the lines between packages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: $(INSTALLED) ## Pin the newest versions of all dependencies
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--upgrade --no-header --no-annotate --quiet --output-file constraints.txt
	$(BIN)/uv pip compile $(PEERS).in --universal --python-version 3.11 \
		--upgrade --no-header --no-annotate --quiet --output-file $(PEERS).txt

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv -c constraints.txt \
		--editable '.[server,dev]'
	$(BIN)/python -m compileall -q shared services
	touch $@

.venv-peers/installed: $(PEERS).txt | $(INSTALLED)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-peers
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-peers -r $(PEERS).txt
	touch $@
