PYTHON ?= python3
BIN := .venv/bin
FLOORS := .venv/floors
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test test-long lint bench pins floors

# More flags go in ARGS: make run ARGS="--port 8080"
run: .venv/installed
	@exec $(BIN)/ladder up --demo $(ARGS)

# Many tests wait on real servers, so four run at once even on two cores. Files start in the order
# that tests/conftest.py gives them.
PARALLEL := --numprocesses 4 --dist loadfile --no-loadscope-reorder
test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) -m 'not long' $(ARGS)

# The drills, the deployment, an installed wheel, and whole sites in a browser.
test-long: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) -m long $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/python -m protos.generate --check
	$(BIN)/mypy
	node_modules/.bin/oxlint ladder/web/static ladder/cli/game_template engines
	node_modules/.bin/tsc --checkJs --project jsconfig.json

# catanatron is only the yardstick for the engines' speed. It is GPL, and no part of the product.
# PettingZoo's connect_four_v3, another yardstick, imports pygame.
bench: .venv/installed-dev
	@$(INSTALL) catanatron==3.2.1 pygame-ce
	$(BIN)/python -m benchmarks $(ARGS)

# The tests, with each dependency at the very floor that pyproject.toml gives it. uv names
# two floors that clash at once, where pip searches on and on.
floors: .venv/installed-dev
	$(PYTHON) -m venv --clear $(FLOORS)
	$(BIN)/python -m tests.release.floors > $(FLOORS)/floors.txt
	$(FLOORS)/bin/python -m pip install --quiet uv
	$(FLOORS)/bin/uv pip install --quiet --python $(FLOORS) -c $(FLOORS)/floors.txt -e '.[dev]'
	$(FLOORS)/bin/pytest $(PARALLEL) $(ARGS)

# Pin every dependency at its newest version. The list holds no addresses, so any index serves it.
pins:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

# The checks of the JavaScript, and axe-core for the tests. The site needs none of them.
node_modules: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	@echo "Installing into .venv; this takes a minute, once."
	@$(INSTALL) -e .
	@touch $@

.venv/installed-dev: .venv/pyvenv.cfg pyproject.toml constraints.txt
	@echo "Installing into .venv; this takes a minute, once."
	@$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed
