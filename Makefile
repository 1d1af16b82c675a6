PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0
TORCH_CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo test lint kernels redis chromium openapi.yaml

demo: .venv/installed redis
	$(BIN)/debate demo

test: .venv/installed-dev redis chromium
	$(MAKE) --jobs=2 lint kernels
	$(BIN)/pytest --numprocesses=3 --dist=worksteal

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Compiled once here, and not by each of the tests' processes.
kernels:
	$(BIN)/debate play mnist:7 --liar 4 --pixel-budget 4 --honest-strategy exact >/dev/null
	$(BIN)/debate play mnist:7 --liar 4 --pixel-budget 2 --honest-strategy exact >/dev/null

openapi.yaml: .venv/installed-dev
	$(BIN)/python -m service.api.openapi_file > $@

# The usual index's torch brings several gigabytes of CUDA libraries, so it comes second.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --retries 0 --index-url $(TORCH_CPU_INDEX) $(TORCH) 2>/dev/null \
		|| $(BIN)/pip install --quiet $(TORCH)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

redis:
	@command -v redis-server >/dev/null || command -v valkey-server >/dev/null \
		|| scripts/install-redis

# Only Debian has Chromium as a plain package. Elsewhere Playwright fetches its own.
chromium: .venv/installed-dev
	@command -v chromium >/dev/null || if grep -qsx ID=debian /etc/os-release; \
		then scripts/apt-install chromium; else $(BIN)/playwright install --with-deps chromium; fi
