# The README's pictures and the checks of the report, included by the root Makefile. See docs/pictures.md.

TOOLS ?= $(HOME)/.cache/topolearn
BUILD ?= .build

BIOME_VERSION := 2.4.10
BIOME := $(abspath $(TOOLS))/biome-$(BIOME_VERSION)/bin/biome
PICTURES := $(BUILD)/pictures

.PHONY: pictures lint-report format-report test-browser

pictures: ## Redraw the README's pictures from the built-in data
	mkdir -p $(PICTURES) docs/images
	go build -o $(PICTURES)/topolearn ./cmd/topolearn
	$(PICTURES)/topolearn demo -o $(PICTURES) > /dev/null
	cp $(PICTURES)/digits-stm-prototypes.png docs/images/digits-prototypes.png
	cp $(PICTURES)/digits-smnn-explanation.png docs/images/digit-explanation.png

lint-report: $(BIOME) ## Lint the report's script and styles
	cd engine/figure/page && $(BIOME) ci --error-on-warnings

format-report: $(BIOME) ## Format the report's script and styles
	cd engine/figure/page && $(BIOME) check --write

test-browser: ## Test the report in Chromium, and fail without it
	TOPOLEARN_REQUIRE_BROWSER=1 go test -count=1 ./engine/figure/internal/browsertest

$(BIOME):
	@command -v micromamba >/dev/null || { echo 'Install micromamba (https://mamba.readthedocs.io), which fetches the linter.'; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge biome=$(BIOME_VERSION)
