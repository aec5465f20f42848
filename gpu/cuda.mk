# The CUDA build and its checks, included by the root Makefile. See docs/gpu.md.

TOOLS ?= $(HOME)/.cache/topolearn
BUILD ?= .build

# The committed PTX is this compiler's output, so the kernels never use another.
CUDA_PINNED := $(abspath $(TOOLS))/cuda-12.9.86
CUDA_PACKAGES := cuda-nvcc-tools=12.9.86 cuda-nvcc-dev_linux-64=12.9.86 cuda-nvvm-tools=12.9.86 \
	cuda-nvvm-impl=12.9.86 cuda-crt-tools=12.9.86 cuda-crt-dev_linux-64=12.9.86 \
	cuda-cudart-dev_linux-64=12.9.79 cuda-driver-dev_linux-64=12.9.79 cuda-cccl_linux-64=12.9.27

# The program needs only cuda.h and the driver's list of calls, from any CUDA 12 toolkit.
ifeq ($(CUDA_HOME),)
CUDA_ROOT := $(CUDA_PINNED)/targets/x86_64-linux
CUDA_INSTALLED := $(CUDA_PINNED)/installed
else
CUDA_ROOT := $(firstword $(wildcard $(CUDA_HOME)/targets/x86_64-linux) $(CUDA_HOME))
CUDA_INSTALLED :=
endif

# Go's build cache sees the flags but not the library, so its folder is named
# after what it is made from.
CUDA_STANDIN := $(abspath $(TOOLS))/libcuda-$(firstword $(shell echo '$(CUDA_ROOT)' | cat - gpu/internal/standin/libcuda.c | cksum))
CUDA_EMULATOR := $(abspath $(BUILD))/emulator
CUDA_ENV := CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$(CUDA_ROOT)/include -Wno-deprecated-declarations" \
	CGO_LDFLAGS="-L$(CUDA_STANDIN) -ldl -lpthread"

CUDA_SOURCES := $(wildcard kernels/*.cu kernels/*.cuh)
CUDA_CARDS := sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120
# Extra arguments for `go test`, and extra build tags.
GPU_TEST_FLAGS ?=
GPU_TEST_TAGS ?=
CUDA_TEST = $(CUDA_ENV) TOPOLEARN_REQUIRE_GPU=1 go test -count=1 -tags 'gpu $(GPU_TEST_TAGS)' ./gpu/... ./engine $(GPU_TEST_FLAGS)

.PHONY: build-cuda cuda-toolchain kernels check-kernels test-gpu test-card

build-cuda: cuda-toolchain ## Build bin/topolearn with CUDA support
	$(CUDA_ENV) go build -tags gpu -o bin/topolearn ./cmd/topolearn

cuda-toolchain: $(CUDA_STANDIN)/libcuda.a

kernels: $(BUILD)/module.ptx ## Recompile the CUDA kernels
	cp $< kernels/module.ptx

check-kernels: $(BUILD)/module.ptx ## Check that the compiled kernels are current and do not spill
	@cmp -s $< kernels/module.ptx || { echo 'kernels/module.ptx is out of date: run make kernels'; exit 1; }
	@! grep -nE '(fma|mad)[.a-z]*\.f64|(add|sub|mul)\.f64' $< || { echo 'these float64 operations are fused, or may be'; exit 1; }
	@for card in $(CUDA_CARDS); do \
		$(CUDA_PINNED)/bin/ptxas -arch=$$card --warning-as-error --warn-on-spills --warn-on-local-memory-usage $< -o /dev/null || exit 1; \
	done
	@echo 'The kernels are current, and assemble without spills for $(CUDA_CARDS).'

test-gpu: cuda-toolchain $(CUDA_EMULATOR)/libcuda.so.1 ## Run the GPU tests on the emulator
	LD_LIBRARY_PATH=$(CUDA_EMULATOR) $(CUDA_TEST)

test-card: cuda-toolchain ## Run the GPU tests on a real card
	$(CUDA_TEST)

$(CUDA_PINNED)/installed:
	@command -v micromamba >/dev/null || { \
		echo 'Install micromamba (https://mamba.readthedocs.io), which fetches the CUDA compiler.'; \
		echo 'For build-cuda and the tests, setting CUDA_HOME to a CUDA 12 toolkit will do instead.'; exit 1; }
	micromamba create --quiet --yes --prefix $(CUDA_PINNED) --override-channels --channel conda-forge --no-deps $(CUDA_PACKAGES)
	ln -sfn ../../nvvm $(CUDA_PINNED)/targets/x86_64-linux/nvvm
	touch $@

$(CUDA_STANDIN)/libcuda.a: | $(CUDA_INSTALLED)
	@command -v $(CC) >/dev/null || { echo 'The CUDA build needs a C compiler: install gcc.'; exit 1; }
	@grep -qs 'define CUDA_VERSION 12' $(CUDA_ROOT)/include/cuda.h || { \
		echo '$(CUDA_ROOT) holds no CUDA 12 toolkit: set CUDA_HOME to one, or to nothing to have micromamba fetch one.'; exit 1; }
	mkdir -p $(@D)
	nm --dynamic --defined-only $(firstword $(wildcard $(CUDA_ROOT)/lib64/stubs) $(CUDA_ROOT)/lib/stubs)/libcuda.so > $(@D)/symbols
	awk '$$3 ~ /^cu/ && $$3 != "cuInit" && $$3 != "cuDeviceGetCount" { print "CALL(" $$3 ")" }' $(@D)/symbols > $(@D)/calls.inc
	$(CC) -O2 -Wall -fPIC -I$(@D) -c gpu/internal/standin/libcuda.c -o $(@D)/libcuda.o
	$(AR) rcs $@ $(@D)/libcuda.o

# A driver refuses PTX newer than itself. The kernels use nothing after PTX 7.0
# (CUDA 11.0), so they are labelled so, and ptxas holds them to the label.
$(BUILD)/module.ptx: $(CUDA_SOURCES) gpu/cuda.mk | $(CUDA_PINNED)/installed
	mkdir -p $(@D)
	$(CUDA_PINNED)/bin/nvcc -ptx -arch=compute_75 -std=c++17 -O3 --fmad=false --Werror all-warnings kernels/module.cu -o $@.newest
	sed 's/^\.version .*/.version 7.0/' $@.newest > $@

$(CUDA_EMULATOR)/libcuda.so.1: $(wildcard gpu/internal/emulator/*) $(CUDA_SOURCES) kernels/module.ptx gpu/cuda.mk | cuda-toolchain
	mkdir -p $(@D)
	sed -n 's/^\.visible \.entry \(.*\)($$/ENTRY(\1)/p' kernels/module.ptx > $(@D)/entries.inc
	$(CXX) -std=c++17 -O2 -g -Wall -Wextra -Wno-unknown-pragmas -shared -fPIC -Wl,-Bsymbolic \
		-ffp-contract=off -fno-strict-aliasing -fcf-protection=none -fsanitize=bounds,alignment -fno-sanitize-recover=all \
		-isystem $(CUDA_ROOT)/include -I$(@D) gpu/internal/emulator/*.cc -o $@
