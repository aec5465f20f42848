# The checks of CI and of a release, included by the root Makefile. See docs/architecture.md.

LINTER_PACKAGES := golangci-lint=2.12.2 python=3.12 numpy ruff=0.16 mypy=1.20
LINTERS := $(abspath $(TOOLS))/linters-$(firstword $(shell echo $(LINTER_PACKAGES) | cksum))/bin
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := $(abspath $(TOOLS))/apidiff-$(APIDIFF_VERSION)/apidiff

# With these, every file of the project is compiled but the stubs that stand in for CUDA and MPI.
ALL_TAGS := gpu,mpi,release
ALL_ENV = export $(CUDA_ENV) && CGO_CFLAGS="$$CGO_CFLAGS $(MPI_CFLAGS)" CGO_LDFLAGS="$$CGO_LDFLAGS $(MPI_LDFLAGS)"
STUBBED := ./engine ./engine/mpi
PLATFORMS := $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)
QEMU_TEST = CGO_ENABLED=0 GOARCH=arm64 go test -exec qemu-aarch64
API_TAGS := -tags=gpu,mpi

.PHONY: checks lint lint-python check-generated check-api api test-arm64 \
	release-check check-platforms test-race test-arm64-release test-large

# Each emulator keeps only one core busy, so the two run side by side.
checks: lint lint-python lint-report check-generated check-api check-kernels test-mpi ## Run what CI does after the tests
	$(MAKE) --jobs 2 --output-sync test-gpu test-arm64

lint: $(LINTERS)/golangci-lint cuda-toolchain mpi-toolchain ## Run go vet and golangci-lint
	go vet ./...
	go vet -C internal/simd/generate ./...
	$(ALL_ENV) $(LINTERS)/golangci-lint run --allow-parallel-runners --build-tags $(ALL_TAGS) ./...
	$(LINTERS)/golangci-lint run --allow-parallel-runners $(STUBBED)
	GOARCH=arm64 $(LINTERS)/golangci-lint run --allow-parallel-runners ./internal/simd/...
	cd internal/simd/generate && $(LINTERS)/golangci-lint run --allow-parallel-runners ./...

lint-python: $(LINTERS)/golangci-lint $(PYTHON_INSTALLED) ## Run ruff and mypy
	$(LINTERS)/ruff check --config .ci/ruff.toml .
	$(LINTERS)/ruff format --config .ci/ruff.toml --check $$(git ls-files '*.py')
	MYPYPATH=python:bench/peers $(LINTERS)/mypy --explicit-package-bases --strict --ignore-missing-imports --allow-untyped-decorators --python-executable $(TEST_PYTHON) $$(git ls-files '*.py')

check-generated: ## Check that the assembly is what its generator writes
	before=$$(cat internal/simd/*_amd64.* internal/simd/peak/*_amd64.* | cksum) && go generate ./internal/... && \
		test "$$before" = "$$(cat internal/simd/*_amd64.* internal/simd/peak/*_amd64.* | cksum)" || { echo 'The assembly was out of date: commit what go generate wrote.'; exit 1; }

check-api: $(APIDIFF) cuda-toolchain mpi-toolchain ## Check the exported API against its record
	@mkdir -p $(BUILD)
	$(ALL_ENV) GOFLAGS=$(API_TAGS) $(APIDIFF) -m .ci/api.export $$(go list -m) > $(BUILD)/api.changes 2> $(BUILD)/api.log || { cat $(BUILD)/api.log; exit 1; }
	@cat $(BUILD)/api.changes
	@! grep -q '^Incompatible' $(BUILD)/api.changes || { echo 'This breaks programs written against the released API.'; exit 1; }
	@test ! -s $(BUILD)/api.changes || { echo 'The API has grown: record it with make api.'; exit 1; }

# With -trimpath, the record holds no path of the machine that wrote it.
api: $(APIDIFF) cuda-toolchain mpi-toolchain ## Record the exported API
	$(ALL_ENV) GOFLAGS='-trimpath $(API_TAGS)' $(APIDIFF) -m -w .ci/api.export $$(go list -m)

test-arm64: ## Test the NEON and portable kernels, and models' bytes, under qemu
	$(QEMU_TEST) ./internal/simd/... ./internal/exact
	$(QEMU_TEST) ./cpu ./engine/model ./engine/stm ./engine/smnn -run 'TestConformance|Float64Winner|TypeThatHolds|Saved|Checksums' -skip 'TestConformance/.*/1_threads' -rapid.checks 10

release-check: check-platforms test-race test-arm64-release test-gpu-release test-large paper-figures check-dist check-wheel check-python-speed bench-sparse bench-manhattan bench-cytometry bench-encoder check-speed ## Run the slow checks; set TOPOLEARN_DATA

check-platforms: ## Build and vet for each system and processor
	for platform in $(PLATFORMS); do \
		export CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/}; echo $$platform; go build ./... && go vet ./... || exit 1; done

test-race: ## Run the tests under the race detector
	go test -race -timeout 60m ./...

test-arm64-release: ## Run the tests of the kernels and models in full under qemu
	$(QEMU_TEST) -timeout 60m ./cpu/... ./internal/... ./engine/internal/... ./engine/model ./engine/stm ./engine/smnn/...

test-large: build build-mpi ## Check the figures of the docs on the data in TOPOLEARN_DATA
	PATH="$(MPI_ROOT)/bin:$$PATH" TOPOLEARN_DATA=$(abspath $(TOPOLEARN_DATA)) go test -count=1 -tags release -timeout 60m -v -bench . ./bench/checks
	$(MPI_SCALE_TESTS)

$(LINTERS)/golangci-lint:
	$(call conda,$(abspath $(LINTERS)/..),$(LINTER_PACKAGES))

$(APIDIFF):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
