PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Compiling every installed module would take minutes. Python compiles those that it uses.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
# PyTorch has no wheels for Intel Macs or macOS 13. The tests that need it skip there.
OLD_MAC := $(filter Darwin-%-x86_64 Darwin-22.%,$(shell uname -srm | tr ' ' -))
EXTRAS := cluster,test,lint
ifeq ($(OLD_MAC),)
EXTRAS := encoders,$(EXTRAS)
endif
# Many container images set this, and every process would then compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs browser

demo: .venv/demo.done
	$(BIN)/stereometer demo demo

# Each process of tests has a core, so more threads for arithmetic would only spin.
test: .venv/test.done browser
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/test.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites docs/reference.md from the commands, settings and tables.
docs: .venv/demo.done
	$(BIN)/python docs/reference.py

# The reports are tested in Chromium: one on the PATH, else Debian's, else Playwright's own.
browser: .venv/test.done
	@for name in chromium chromium-browser google-chrome; do command -v $$name >/dev/null && exit 0; done; \
	if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; \
	then apt-get update -qq && apt-get install -y -qq chromium >/dev/null; \
	else $(BIN)/playwright install chromium; fi

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/demo.done: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	touch $@

.venv/test.done: .venv/demo.done
	$(INSTALL) --editable ".[$(EXTRAS)]"
	touch $@
