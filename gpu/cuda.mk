# The CUDA build and its checks, included by the root Makefile. See docs/gpu.md.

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
CUDA_BUILD := $(BUILD)/kernels
# Machine code ships for these cards, and also runs on their later minor versions,
# such as 8.6 and 8.9. Any other card's driver compiles the PTX.
CUDA_CARDS := 75 80 90 100 120
GPU_CHECK_MB := 35
# Extra arguments for `go test`.
GPU_TEST_FLAGS ?=
CUDA_TEST = $(CUDA_ENV) TOPOLEARN_REQUIRE_GPU=1 go test -count=1 ./gpu/... ./engine ./bench/card $(GPU_TEST_FLAGS)

.PHONY: build-cuda cuda-toolchain kernels check-kernels test-gpu test-gpu-release test-card gpu-check

build-cuda: cuda-toolchain ## Build bin/topolearn with CUDA support
	$(CUDA_ENV) go build -tags gpu -o bin/topolearn ./cmd/topolearn

cuda-toolchain: $(CUDA_STANDIN)/libcuda.a

kernels: $(CUDA_BUILD)/module.fatbin ## Recompile the CUDA kernels
	cp $< kernels/module.fatbin

check-kernels: $(CUDA_BUILD)/module.fatbin ## Check the compiled kernels, and list what they use
	@cmp -s $< kernels/module.fatbin || { echo 'kernels/module.fatbin is out of date: run make kernels'; exit 1; }
	@cd $(CUDA_BUILD) && awk -f $(CURDIR)/gpu/check_kernels.awk compute_75.ptx compute_80.ptx $(CUDA_CARDS:%=sm_%.log)

test-gpu: build-cuda $(CUDA_EMULATOR)/libcuda.so.1 gpu-check ## Run the GPU tests on the emulator
	LD_LIBRARY_PATH=$(CUDA_EMULATOR) $(CUDA_TEST) -tags gpu -short
	LD_LIBRARY_PATH=$(CUDA_EMULATOR) bin/gpu-check/run --tiny --logs $(BUILD)/gpu-check-logs

test-gpu-release: build-cuda $(CUDA_EMULATOR)/libcuda.so.1 ## Run the GPU tests on the emulator, with the slow cases
	LD_LIBRARY_PATH=$(CUDA_EMULATOR) TOPOLEARN_DATA=$(abspath $(TOPOLEARN_DATA)) $(CUDA_TEST) -tags gpu,release -timeout 30m

test-card: build-cuda ## Run the GPU tests on a real card
	$(CUDA_TEST) -tags gpu,release

# The programs are packed, since topolearn alone nearly fills the limit.
gpu-check: cuda-toolchain ## Build bin/gpu-check, which checks and times a card with no Go
	rm -rf bin/gpu-check $(BUILD)/gpu-check && mkdir -p bin/gpu-check $(BUILD)/gpu-check
	$(CUDA_ENV) go test -c -tags gpu -ldflags=-s -o $(BUILD)/gpu-check/tests ./gpu
	$(CUDA_ENV) go build -tags gpu -ldflags=-s -o $(BUILD)/gpu-check/ ./bench/card ./cmd/topolearn
	tar -czf bin/gpu-check/programs.tar.gz -C $(BUILD)/gpu-check tests card topolearn
	cp bench/card/run bench/card/with_pytorch.py bin/gpu-check
	@test $$(cat bin/gpu-check/* | wc -c) -lt $(GPU_CHECK_MB)000000 || { echo 'bin/gpu-check has reached $(GPU_CHECK_MB) MB'; exit 1; }

$(CUDA_PINNED)/installed:
	$(call conda,$(CUDA_PINNED),--no-deps $(CUDA_PACKAGES),or set CUDA_HOME to a CUDA 12 toolkit unless you change the kernels)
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

# A driver refuses PTX newer than itself. The kernels use nothing after PTX 7.0,
# so they are labelled so, and ptxas holds them to the label.
$(CUDA_BUILD)/compute_75.ptx $(CUDA_BUILD)/compute_80.ptx: $(CUDA_BUILD)/%.ptx: $(CUDA_SOURCES) gpu/cuda.mk | $(CUDA_PINNED)/installed
	@mkdir -p $(@D)
	$(CUDA_PINNED)/bin/nvcc -ptx -arch=$* -std=c++17 -O3 --fmad=false --Werror all-warnings kernels/module.cu -o $@.newest
	@sed 's/^\.version .*/.version 7.0/' $@.newest > $@

$(CUDA_BUILD)/sm_%.cubin: $(CUDA_BUILD)/compute_75.ptx $(CUDA_BUILD)/compute_80.ptx
	cd $(@D) && $(CUDA_PINNED)/bin/ptxas -arch=sm_$* --verbose --warning-as-error --warn-on-spills --warn-on-local-memory-usage \
		compute_$(if $(filter 75,$*),75,80).ptx -o $(@F) 2> sm_$*.log || { grep -v '^ptxas info' sm_$*.log; exit 1; }

# Keep the default compression: the other modes need a CUDA 12.4 driver.
$(CUDA_BUILD)/module.fatbin: $(CUDA_CARDS:%=$(CUDA_BUILD)/sm_%.cubin)
	cd $(@D) && $(CUDA_PINNED)/bin/fatbinary --create=$(@F) -64 --compress-all --image3=kind=ptx,sm=80,file=compute_80.ptx \
		$(foreach card,$(CUDA_CARDS),--image3=kind=elf,sm=$(card),file=sm_$(card).cubin)

$(CUDA_EMULATOR)/libcuda.so.1: $(wildcard gpu/internal/emulator/*) $(CUDA_SOURCES) gpu/cuda.mk | cuda-toolchain
	@mkdir -p $(@D)
	$(CXX) -E -P -x c++ kernels/module.cu | tr '\n' ' ' | grep -oE '__launch_bounds__\([^)]*\) +\w+' | sed 's/.* \(.*\)/ENTRY(\1)/' > $(@D)/entries.inc
	$(CXX) -std=c++17 -O2 -g1 -Wall -Wextra -Wno-unknown-pragmas -shared -fPIC -Wl,-Bsymbolic \
		-ffp-contract=off -fno-strict-aliasing -fcf-protection=none -fsanitize=bounds,alignment -fno-sanitize-recover=all \
		-isystem $(CUDA_ROOT)/include -I$(@D) gpu/internal/emulator/*.cc -o $@
