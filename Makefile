BUILD ?= .build
TOOLS ?= $(HOME)/.cache/topolearn
TOPOLEARN_DATA ?= ../shared/data

# $(call conda,FOLDER,PACKAGES,ALTERNATIVE) installs packages from conda-forge.
define conda
@command -v micromamba >/dev/null || { echo 'To fetch $(notdir $(1)), install micromamba (https://mamba.readthedocs.io)$(if $(3), $(3)).'; exit 1; }
micromamba create --quiet --yes --prefix $(1) --override-channels --channel conda-forge $(2)
endef

.PHONY: help build test test-go

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 20

build: ## Write bin/topolearn for the CPU; needs only Go
	CGO_ENABLED=0 go build -o bin/topolearn ./cmd/topolearn

test: test-go test-python ## Run the tests of both languages

test-go: ## Run the Go tests; needs only Go
	go test ./...

include gpu/cuda.mk
include engine/mpi/mpi.mk
include python/python.mk
include bench/bench.mk
include docs/pictures.mk
include .ci/checks.mk
include .ci/dist.mk
