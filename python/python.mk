# The C library and the Python package, included by the root Makefile. See docs/python.md.

PYTHON_WHEELS := numpy~=2.6 scipy~=1.18 scikit-learn~=1.10.0 pandas~=3.1 polars~=2.2 \
	pytest~=9.2 nbclient~=0.11 ipykernel~=7.4 hatchling~=1.33
PYTHON_TOOLS := $(abspath $(TOOLS))/python-$(firstword $(shell echo $(PYTHON_WHEELS) | cksum))
PYTHON_INSTALLED := $(PYTHON_TOOLS)/installed
TEST_PYTHON := $(PYTHON_TOOLS)/bin/python
LIBRARY := python/topolearn/libtopolearn.$(if $(filter Darwin,$(shell uname)),dylib,so)
# Extra arguments for pytest, such as -k frames.
PYTEST_FLAGS ?=
# The CUDA build is for Linux on x86-64 alone.
WHEEL_HAS_CUDA := $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m))

.PHONY: library test-python wheel check-wheel check-python-speed

library: ## Build the C library into python/topolearn; needs a C compiler
	CGO_ENABLED=1 go build -buildmode=c-shared -trimpath -buildvcs=false -o $(LIBRARY) ./cmd/libtopolearn
	@rm -f python/topolearn/libtopolearn.h

test-python: library $(PYTHON_INSTALLED) ## Run the tests of the Python package, and its notebook
	$(TEST_PYTHON) -m pytest -q $(PYTEST_FLAGS)

wheel: $(PYTHON_INSTALLED) $(if $(WHEEL_HAS_CUDA),cuda-toolchain) ## Write a wheel of the package and the command to dist
	rm -rf $(DIST)/topolearn-*.whl $(BUILD)/licences
	.ci/licences $(BUILD)/licences
	$(if $(WHEEL_HAS_CUDA),$(CUDA_ENV) GOFLAGS=-tags=gpu) TOPOLEARN_LICENCES=$(abspath $(BUILD))/licences \
		$(TEST_PYTHON) -m hatchling build --target wheel --directory $(DIST)

check-wheel: wheel $(if $(WHEEL_HAS_CUDA),$(CUDA_EMULATOR)/libcuda.so.1) ## Install the wheel, a clone and a git URL in clean environments
	.ci/try-wheel $(TEST_PYTHON) $(abspath $(DIST)) $(if $(WHEEL_HAS_CUDA),$(CUDA_EMULATOR))

check-python-speed: build library $(PYTHON_INSTALLED) ## Set the package's time and memory beside the program's and scikit-learn's
	PYTHONPATH=python $(TEST_PYTHON) bench/python_package.py bin/topolearn

# Without micromamba, the machine's own Python makes the environment. These versions need 3.12.
$(PYTHON_INSTALLED):
ifeq ($(shell command -v micromamba || python3 -c 'import sys; sys.version_info < (3, 12) and print("old")' 2>&1),)
	python3 -m venv $(PYTHON_TOOLS)
else
	$(call conda,$(PYTHON_TOOLS),python=3.12 pip,or Python 3.12)
endif
	$(TEST_PYTHON) -m pip install --quiet --no-cache-dir --root-user-action ignore $(PYTHON_WHEELS)
	touch $@
