# The release archives, included by the root Makefile.

VERSION ?= $(shell git describe --tags --always --dirty)
DIST ?= dist

.PHONY: dist check-dist

dist: cuda-toolchain ## Write archives for Linux, macOS and Windows, with checksums
	rm -f $(DIST)/topolearn-*.tar.gz $(DIST)/topolearn-*.zip
	mkdir -p $(DIST) $(BUILD)/completion
	for shell in bash zsh fish powershell; do go run ./cmd/topolearn completion $$shell > $(BUILD)/completion/topolearn.$$shell || exit 1; done
	$(CUDA_ENV) GOFLAGS=-tags=gpu .ci/archive linux/amd64 $(VERSION) $(BUILD) $(DIST)
	for platform in $(filter-out linux/amd64,$(PLATFORMS)); do CGO_ENABLED=0 .ci/archive $$platform $(VERSION) $(BUILD) $(DIST) || exit 1; done
	cd $(DIST) && sha256sum topolearn-* > SHA256SUMS

check-dist: dist ## Install from the archive, from a clone and as a library, away from the checkout
	.ci/try-installs $(VERSION) $(abspath $(DIST))
