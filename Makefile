BUILD ?= .build
TOOLS ?= $(HOME)/.cache/topolearn

.PHONY: help build test

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 20

build: ## Write bin/topolearn for the CPU; needs only Go
	CGO_ENABLED=0 go build -o bin/topolearn ./cmd/topolearn

test: ## Run the tests; needs only Go
	go test ./...

include gpu/cuda.mk
include engine/mpi/mpi.mk
include bench/bench.mk
include docs/pictures.mk
