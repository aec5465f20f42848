# The README's pictures and the checks of the report, included by the root Makefile. See docs/pictures.md.

BIOME_VERSION := 2.4.10
BIOME := $(abspath $(TOOLS))/biome-$(BIOME_VERSION)/bin/biome
PICTURES := $(abspath $(BUILD))/pictures
# RUN_SECTION runs the commands under a heading of docs/pictures.md, so that they cannot go stale.
RUN_SECTION = sed -n '/^\#\#\# $(1)$$/,/^```$$/p' docs/pictures.md | sed '1,/^```sh$$/d; $$d' > $(PICTURES)/$(1).sh && \
	cd $(PICTURES) && test -s $(1).sh && PATH="$(PICTURES):$$PATH" DATA="$(abspath $(TOPOLEARN_DATA))" sh -e $(1).sh > /dev/null

.PHONY: pictures report-picture speed-picture test-firefox paper-figures lint-report format-report test-browser $(PICTURES)/topolearn

pictures: $(PICTURES)/topolearn ## Redraw docs/images from built-in and generated data
	mkdir -p docs/images
	rm -rf $(PICTURES)/demo
	$(PICTURES)/topolearn demo -o $(PICTURES)/demo > /dev/null
	cp $(PICTURES)/demo/digits-stm-prototypes.png docs/images/digits-prototypes.png
	cp $(PICTURES)/demo/digits-smnn-explanation.png docs/images/digit-explanation.png
	$(call RUN_SECTION,Spirals)
	cp $(PICTURES)/spiral-regions.png docs/images

# Chromium's screenshot of a scrolled page is blank, so the page scrolls in a frame. Its sandbox cannot start as root.
report-picture: pictures ## Redraw docs/images/report.png from the demo; needs chromium
	echo '<body style="margin:0"><iframe src="demo/customers-smnn.html#answers" width=1300 height=640 style="border:0"></iframe>' > $(PICTURES)/frame.html
	chromium --headless --no-sandbox --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=$(PICTURES)/browser --hide-scrollbars \
		--window-size=1300,640 --virtual-time-budget=5000 --screenshot=$(abspath docs/images/report.png) file://$(PICTURES)/frame.html

speed-picture: ## Redraw docs/images/speed.png from the table in docs/benchmarks.md
	go run ./bench/compare -redraw docs

paper-figures: $(PICTURES)/topolearn ## Redo the papers' figures from the data in TOPOLEARN_DATA
	@test -d "$(TOPOLEARN_DATA)" || { echo 'Set TOPOLEARN_DATA to the folder that holds mnist, faces and tables.'; exit 1; }
	$(call RUN_SECTION,Digits)
	$(call RUN_SECTION,Faces)
	$(call RUN_SECTION,Spirals)
	$(call RUN_SECTION,Iris)

$(PICTURES)/topolearn:
	go build -o $@ ./cmd/topolearn

lint-report: $(BIOME) ## Lint the report's script and styles
	cd engine/figure/page && $(BIOME) ci --error-on-warnings

format-report: $(BIOME) ## Format the report's script and styles
	cd engine/figure/page && $(BIOME) check --write

test-browser: ## Test the report, SVG and PDF; fails without chromium and pdftoppm
	TOPOLEARN_REQUIRE_BROWSER=1 go test -count=1 ./engine/figure/internal/browsertest

test-firefox: ## Test the report's main path in Firefox; fails without firefox-esr
	TOPOLEARN_REQUIRE_BROWSER=1 go test -count=1 -tags release -run Firefox ./engine/figure/internal/browsertest

release-check: test-firefox

$(BIOME):
	$(call conda,$(abspath $(@D)/..),biome=$(BIOME_VERSION))
