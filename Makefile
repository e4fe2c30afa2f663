PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
MOVEORDER := $(BIN)/moveorder
PIP := $(BIN)/python -m pip --disable-pip-version-check
# Python compiles the few modules that it imports, which is quicker than compiling them all.
# It must keep them, even where the environment says not to, or each process compiles pandas anew.
INSTALL := $(PIP) install -qq --no-compile
unexport PYTHONDONTWRITEBYTECODE
# The tests of a file stay together, as they share fixtures that are slow to make.
PYTEST := $(BIN)/pytest --numprocesses auto --dist loadfile
EXTRAS := dev
BIOME_VERSION := 2.6.11

CORE := setup.py $(shell find engines -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
# The install links to each file, so it must be repeated when one is added or removed.
FILE_LIST := $(VENV)/.files-$(shell find bench/moveorder engines experiments -type f \
	-not -name '*.pyc' -not -name '*.so' | sort | cksum | cut -d ' ' -f 1)
SANITIZED := build/sanitize/site
# Prints a list of requirements, one a line: $(call requirements,TABLE,KEY)
requirements = $(BIN)/python -c 'import tomllib; \
	print(*tomllib.load(open("pyproject.toml", "rb"))["$1"]["$2"], sep="\n")'
PLATFORM_TESTS := test-arm64 test-clang test-newest-python test-windows

.DEFAULT_GOAL := help
.PHONY: help build paper quick run play test test-quick lint docs findings leaderboard tuned sanitize \
	notebooks speed wheel test-install test-lowest $(PLATFORM_TESTS) clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  make %-18s %s\n", $$1, $$2}' Makefile

build: $(VENV)/.with-$(EXTRAS) ## Set up .venv with every tool, and compile whatever has changed

paper: $(VENV)/.built ## Reproduce the paper's six tables in results/paper
	$(MOVEORDER) run paper --out results/paper $(ARGS)

quick: $(VENV)/.built ## A small version of the paper that takes seconds
	$(MOVEORDER) run quick --out results/quick $(ARGS)

run: $(VENV)/.with-chess,cluster,cython,learn ## Run any experiment: make run CONFIG=mine.toml [ARGS="--jobs 4"]
	$(if $(CONFIG),,$(error name a config: make run CONFIG=mine.toml))
	$(MOVEORDER) run "$(CONFIG)" $(ARGS)

play: $(VENV)/.with-chess,web ## Serve the page for playing games and inspecting searches
	$(MOVEORDER) play $(ARGS)

test: build ## Run the tests, on all cores
	$(PYTEST) $(ARGS)

test-quick: build ## Run those that are not marked slow, for the edit loop
	$(PYTEST) -m "not slow" $(ARGS)

findings: $(VENV)/.built ## Write docs/findings.md from its template and results/
	$(BIN)/python docs/findings.py

lint: build ## Run ruff, cython-lint, mypy and Biome, which needs npm
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(filter %.pyx %.pxd,$(CORE))
	$(BIN)/mypy
	npx --yes @biomejs/biome@$(BIOME_VERSION) lint --error-on-warnings

docs: $(VENV)/.with-docs ## Build the manual as a site with search: build/site/index.html
	$(BIN)/sphinx-build -q --fail-on-warning --fresh-env -c docs -d build/doctrees . build/site

# Python is not built with AddressSanitizer, so its runtime is preloaded, and Python's own
# leaks are not reported.
sanitize: build ## Run the core's tests with bounds checks and AddressSanitizer
	MOVEORDER_SANITIZE=1 $(PIP) install -q --no-build-isolation --no-deps --upgrade \
		--target $(SANITIZED) .
	LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
		PYTHONMALLOC=malloc PYTHONPATH=$(SANITIZED) MOVEORDER_SANITIZE=1 \
		$(PYTEST) --dist worksteal tests/core -m "not slow" --capture=sys $(ARGS)

notebooks: build ## Run the notebooks; with ARGS=--overwrite, also store their outputs
	$(BIN)/pytest --nbmake --nbmake-timeout=600 notebooks $(ARGS)

leaderboard: $(VENV)/.built ## Compute the benchmark's shipped rows that are missing or stale
	$(BIN)/python bench/leaderboard.py

tuned: $(VENV)/.built ## Tune the built-in orderings for the leaderboard, or those in ARGS
	$(BIN)/python -P bench/tune_rivals.py $(ARGS)

speed: $(VENV)/.with-speed ## Measure the engines, alone and against other programs
	$(BIN)/python bench/speed/searches.py
	$(BIN)/python bench/speed/interfaces.py
	$(BIN)/python bench/speed/plugins.py
	$(BIN)/python bench/speed/sums.py
	$(BIN)/python bench/speed/peers.py
	$(BIN)/python bench/speed/chess_speed.py

wheel: $(VENV)/.with-wheel ## On Linux, make an sdist, and from it a manylinux wheel, in dist/
	rm -rf dist
	$(BIN)/python -m build --quiet
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --wheel-dir dist dist/*-linux_*.whl
	rm dist/*-linux_*.whl

test-install: wheel ## Install that wheel, and then from a git URL, and run each
	bash tests/install.sh $(BIN)/python dist/*.whl

test-lowest: build ## Run with the oldest version of each library that pyproject.toml allows
	bash tests/lowest.sh $(BIN)/python

test-arm64: ## Check the counts on arm64, with a cross compiler and qemu
test-clang: ## Check the counts with Clang
test-newest-python: ## Check the counts on the newest Python
test-windows: ## Check the counts on Windows, with MinGW and Wine
$(PLATFORM_TESTS): test-%: $(VENV)/.built
	bash tests/platforms.sh $(BIN)/python $*

clean: ## Remove the environment and all that was built
	rm -rf $(VENV) build dist *.egg-info

$(VENV)/.ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed")'
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@$(call requirements,build-system,requires) > $(VENV)/build-requirements.txt
	$(INSTALL) -r $(VENV)/build-requirements.txt
	touch $@

# The imports compile these libraries, and list the fonts, while the core is still compiling.
$(VENV)/.libraries: $(VENV)/.ready
	@$(call requirements,project,dependencies) > $(VENV)/requirements.txt
	$(INSTALL) -r $(VENV)/requirements.txt
	$(BIN)/python -c 'import matplotlib.figure, pandas, scipy.stats'
	touch $@

$(VENV)/.compiled: $(CORE) $(FILE_LIST)
	$(BIN)/python setup.py -q build_ext
	touch $@

$(FILE_LIST): $(VENV)/.ready
	rm -f $(VENV)/.files-*
	touch $@

$(VENV)/.built: $(CORE) $(FILE_LIST)
	@$(MAKE) --no-print-directory -j2 $(VENV)/.libraries $(VENV)/.compiled
	$(INSTALL) --no-build-isolation --no-deps --config-settings editable_mode=strict -e .
	$(BIN)/python -m compileall -q build/__editable__*
	$(BIN)/python -c 'import moveorder.cli, moveorder.studies.kinds'
	touch $@

# pip finds the project installed, and adds only what these extras need.
$(VENV)/.with-%: pyproject.toml | $(VENV)/.built
	$(INSTALL) "moveorder[$*]"
	touch $@
