# The Open MPI build and its checks, included by the root Makefile after
# gpu/cuda.mk. See docs/large-data.md.

# MPI_HOME names an Open MPI of your own, with include/, lib/ and bin/.
MPI_PINNED := $(abspath $(TOOLS))/openmpi-5.0.11
MPI_ROOT := $(or $(MPI_HOME),$(MPI_PINNED))
MPI_INSTALLED := $(if $(MPI_HOME),,$(MPI_PINNED)/installed)
MPI_CFLAGS := -O2 -I$(MPI_ROOT)/include
MPI_LDFLAGS := -L$(MPI_ROOT)/lib -Wl,-rpath,$(MPI_ROOT)/lib
MPI_ENV := CGO_ENABLED=1 CGO_CFLAGS="$(MPI_CFLAGS)" CGO_LDFLAGS="$(MPI_LDFLAGS)"

MPI_SCALE_TESTS = PATH="$(MPI_ROOT)/bin:$$PATH" $(MPI_ENV) go test -count=1 -tags mpi,release -run '^TestScale' ./engine/mpi

# Extra arguments for `go test`.
MPI_TEST_FLAGS ?=

# The program can use NVIDIA cards too, unless MPI_CUDA is no.
MPI_CUDA ?= $(if $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m)),yes,no)
ifeq ($(MPI_CUDA),yes)
MPI_BUILD = export $(CUDA_ENV) && CGO_CFLAGS="$$CGO_CFLAGS $(MPI_CFLAGS)" CGO_LDFLAGS="$$CGO_LDFLAGS $(MPI_LDFLAGS)" go build -tags 'mpi gpu'
build-mpi: cuda-toolchain
MPI_EMULATOR := $(CUDA_EMULATOR)
test-mpi: $(CUDA_EMULATOR)/libcuda.so.1
else
MPI_BUILD = $(MPI_ENV) go build -tags mpi
endif

.PHONY: build-mpi mpi-toolchain test-mpi check-scale

build-mpi: mpi-toolchain ## Build bin/topolearn-mpi with Open MPI
	$(MPI_BUILD) -o bin/topolearn-mpi ./cmd/topolearn
	@echo 'Start it with $(MPI_ROOT)/bin/mpirun.'

mpi-toolchain: $(MPI_INSTALLED)

test-mpi: build-mpi ## Run several ranks on this machine's loopback
	PATH="$(MPI_ROOT)/bin:$$PATH" TOPOLEARN_EMULATOR=$(MPI_EMULATOR) $(MPI_ENV) go test -count=1 -tags mpi ./engine/mpi $(MPI_TEST_FLAGS)

check-scale: build-mpi ## Check memory and speed on large data; needs two idle cores, 8 GB of memory and 6 GB of disk
	PATH="$(MPI_ROOT)/bin:$$PATH" TOPOLEARN_DATA=$(abspath $(TOPOLEARN_DATA)) \
		go test -tags release -v -timeout 30m -run '^TestScale' -bench '^BenchmarkScale' -benchtime 1x ./bench/checks
	$(MPI_SCALE_TESTS)

$(MPI_PINNED)/installed:
	$(call conda,$(MPI_PINNED),openmpi=5.0.11,or set MPI_HOME to an Open MPI of your own)
	touch $@
