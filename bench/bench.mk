# The comparison with other programs, included by the root Makefile. See docs/benchmarks.md.

# PyPI's PyTorch would bring gigabytes of CUDA. conda-forge's faiss lacks the vector kernels.
PEER_PACKAGES := python=3.12 pip setuptools numpy pytorch-cpu=2.13
PEER_WHEELS := scikit-learn==1.9.1 scikit-learn-intelex==2026.2.0 faiss-cpu==1.16.1 superkmeans==0.2.0 \
	somoclu==1.7.6 torchsom==1.3.1 minisom==2.3.6 lightgbm~=4.7 pandas scipy \
	onnxruntime==1.32.0 tokenizers==1.0.1 huggingface_hub
# pip compiles Somoclu, whose distances become vector code only with these.
SOMOCLU_FLAGS := -O3 -march=native -ffast-math
PEERS := $(abspath $(TOOLS))/peers-$(firstword $(shell echo $(PEER_PACKAGES) $(PEER_WHEELS) $(SOMOCLU_FLAGS) | cksum))

# Name a Python that has the peers, and none is installed.
BENCH_PYTHON ?=
# Arguments for bench/compare, bench/mixed or bench/sparse, such as -only skin,noise.
BENCH_FLAGS ?=
WORDNET ?= /usr/share/wordnet

PEER_PYTHON = $(or $(BENCH_PYTHON),$(PEERS)/bin/python)
PEERS_INSTALLED = $(if $(BENCH_PYTHON),,$(PEERS)/installed)
EMBEDDINGS := $(abspath $(TOOLS))/wordnet-minilm.npy
SPARSE_SOMOCLU := $(abspath $(BUILD))/somoclu/sparse_som
KOHONEN := $(abspath $(TOOLS))/kohonen-3.0.13
# flowsom needs an older pandas than the other peers have.
FLOWSOM := $(abspath $(TOOLS))/flowsom-0.2.2
COMPARE = go run ./bench/compare -python $(PEER_PYTHON) -data $(TOPOLEARN_DATA) -embeddings $(EMBEDDINGS) -results $(BUILD)/bench.json

.PHONY: bench bench-encoder bench-cytometry check-speed bench-mixed bench-sparse bench-manhattan

bench: build $(PEERS_INSTALLED) $(EMBEDDINGS) ## Time topolearn beside its peers, and rewrite docs/benchmarks.md
	$(COMPARE) -docs docs $(BENCH_FLAGS)

check-speed: build $(PEERS_INSTALLED) $(EMBEDDINGS) ## Time topolearn beside its peers, and fail if it misses a target
	$(COMPARE) -check $(BENCH_FLAGS)

bench-encoder: $(PEERS_INSTALLED) ## Time a deep map's training beside PyTorch, and fail if it misses a target
	go run ./bench/encoder -python $(PEER_PYTHON) -data $(TOPOLEARN_DATA) $(BENCH_FLAGS)

bench-mixed: $(PEERS_INSTALLED) ## Set the SMNN beside boosted trees on the mixed tables
	go run ./bench/mixed -python $(PEER_PYTHON) -data $(TOPOLEARN_DATA) $(BENCH_FLAGS)

bench-sparse: build $(PEERS_INSTALLED) $(SPARSE_SOMOCLU) ## Time sparse rows beside scikit-learn and Somoclu, and fail if they miss a target
	go run ./bench/sparse -program bin/topolearn -python $(PEER_PYTHON) -somoclu $(SPARSE_SOMOCLU) $(BENCH_FLAGS)

bench-manhattan: build $(PEERS_INSTALLED) $(KOHONEN)/bin/Rscript ## Time Manhattan distance beside MiniSom and kohonen, and fail if it misses its target
	$(PEER_PYTHON) bench/manhattan/race.py --program bin/topolearn --rscript $(KOHONEN)/bin/Rscript --data $(TOPOLEARN_DATA)

bench-cytometry: build $(FLOWSOM)/installed ## Set FCS values, segments and speed beside FlowIO, FlowUtils and flowsom
	$(FLOWSOM)/bin/python -B bench/cytometry/values.py bin/topolearn $(TOPOLEARN_DATA)/cytometry/68983.fcs
	$(FLOWSOM)/bin/python -B bench/cytometry/gates.py bin/topolearn $(TOPOLEARN_DATA)/cytometry
	$(FLOWSOM)/bin/python -B bench/cytometry/speed.py bin/topolearn $(BENCH_FLAGS)

$(FLOWSOM)/installed:
	python3 -m venv $(FLOWSOM)
	$(FLOWSOM)/bin/pip install --quiet --no-cache-dir flowsom==0.2.2 flowio==1.4.0 flowutils==1.2.2
	touch $@

$(KOHONEN)/bin/Rscript:
	$(call conda,$(KOHONEN),r-kohonen=3.0.13)

# Somoclu's Python package has no way to its sparse kernel, but has its sources.
$(SPARSE_SOMOCLU): bench/peers/sparse_som.cc | $(PEERS_INSTALLED)
	$(PEER_PYTHON) -m pip download --quiet --no-deps --no-build-isolation --no-binary :all: --dest $(@D) $(filter somoclu%,$(PEER_WHEELS))
	tar -xzf $(@D)/somoclu-*.tar.gz -C $(@D) --strip-components 2
	$(CXX) -std=c++17 -fopenmp $(SOMOCLU_FLAGS) -I $(@D)/src -o $@ $< $(@D)/src/*.cpp

$(PEERS)/installed:
	$(call conda,$(PEERS),$(PEER_PACKAGES),or set BENCH_PYTHON)
	CFLAGS='$(SOMOCLU_FLAGS)' CXXFLAGS='$(SOMOCLU_FLAGS)' $(PEERS)/bin/pip install --quiet --no-cache-dir --no-build-isolation $(PEER_WHEELS)
	touch $@

$(EMBEDDINGS): | $(PEERS_INSTALLED)
	@test -f $(WORDNET)/data.noun || apt-get install --yes wordnet-base || { \
		echo "Install WordNet 3.0, or set WORDNET to its folder: on Debian, sudo apt-get install wordnet-base."; exit 1; }
	@mkdir -p $(@D)
	$(PEER_PYTHON) bench/peers/embed.py $(WORDNET) $@
