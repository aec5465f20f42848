# The comparison with other programs, included by the root Makefile. See docs/benchmarks.md.

# faiss cannot load a later MKL. OpenBLAS on OpenMP shares faiss's threads.
PEER_PACKAGES := python=3.12 scikit-learn=1.9 faiss-cpu 'mkl<2026' minisom=2.3.6 lightgbm=4 pandas scipy 'libblas=*=*openblas' 'libopenblas=*=openmp*'
PEERS := $(abspath $(TOOLS))/peers-$(firstword $(shell echo $(PEER_PACKAGES) | cksum))

# Name a Python that has the peers, and none is installed.
BENCH_PYTHON ?=
# Arguments for bench/compare or bench/mixed, such as -only skin,noise.
BENCH_FLAGS ?=

.PHONY: bench bench-mixed kohonen

bench: build kohonen $(if $(BENCH_PYTHON),,$(PEERS)/installed) ## Time topolearn beside its peers, and rewrite docs/benchmarks.md
	go run ./bench/compare -python $(or $(BENCH_PYTHON),$(PEERS)/bin/python) -data $(TOPOLEARN_DATA) \
		-results $(BUILD)/bench.json -docs docs $(BENCH_FLAGS)

bench-mixed: $(if $(BENCH_PYTHON),,$(PEERS)/installed) ## Set the SMNN beside boosted trees on the mixed tables
	go run ./bench/mixed -python $(or $(BENCH_PYTHON),$(PEERS)/bin/python) -data $(TOPOLEARN_DATA) $(BENCH_FLAGS)

kohonen:
	@Rscript -e 'library(kohonen)' 2>/dev/null || apt-get install --yes --no-install-recommends r-cran-kohonen || { \
		echo "Install R's kohonen package: on Debian, sudo apt-get install r-cran-kohonen."; exit 1; }

$(PEERS)/installed:
	$(call conda,$(PEERS),$(PEER_PACKAGES),or set BENCH_PYTHON)
	touch $@
