# Found before the tools go on the path, since they bring a Python of their own.
PYTHON := $(shell command -v $(or $(PYTHON),python3))
VENV := .venv
TOOLS := .tools
# The folder with NIST's vector files, if you have them: see docs/architecture.md.
NIST_VECTORS ?= $(wildcard ../shared/vectors)

export PATH := $(CURDIR)/$(VENV)/bin:$(CURDIR)/$(TOOLS)/bin:$(PATH)
export NIST_VECTORS := $(abspath $(NIST_VECTORS))

.PHONY: demo soc dstu zigbee token gateway tag litex tools clean
.PHONY: test test-ci test-full fuzz lint bench bench-options bench-security bench-papers

demo: $(VENV)/.product
	$(VENV)/bin/python examples/ecdh.py build/demo
	$(VENV)/bin/python examples/signing.py build/demo

soc dstu zigbee token gateway tag litex: $(VENV)/.development tools
	$(VENV)/bin/python -m examples.$@.run build/$@

# Many tests start the program anew, which is slow where Python is told to keep no bytecode.
test: $(VENV)/.development tools
	$(VENV)/bin/python -m compileall -q src
	$(VENV)/bin/pytest -n auto --dist worksteal

# The most valuable of the slow tests. CI runs them after `make test`.
test-ci: $(VENV)/.development tools
	$(VENV)/bin/pytest -n 2 --dist worksteal -m ci

# All the slow tests: every NIST curve, and the largest cores.
test-full: $(VENV)/.development tools
	$(VENV)/bin/pytest -n 2 --dist worksteal -m slow

fuzz: $(VENV)/.development tools
	DRAWS=$${DRAWS:-2000} $(VENV)/bin/pytest -n 2 tests/test_fuzz.py tests/test_random_designs.py

lint: $(VENV)/.development
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

bench: $(VENV)/.development tools
	$(VENV)/bin/python -m benchmarks headline

bench-options bench-security bench-papers: $(VENV)/.development tools
	$(VENV)/bin/python -m benchmarks $(@:bench-%=%)

tools:
	@scripts/install-tools $(TOOLS)

clean:
	rm -rf $(VENV) $(TOOLS) build

$(VENV)/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable ".[native]"
	touch $@

$(VENV)/.development: $(VENV)/.product
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	touch $@
