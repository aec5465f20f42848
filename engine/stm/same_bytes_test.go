package stm_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/simd"
)

type variety struct {
	data   *dataset.Dataset
	config stm.Config
}

// varieties takes every path through training, on sizes that fit no vector.
func varieties() map[string]variety {
	rows, labels := blobs(1201, 11, 2)
	floats, values := tableOf(rows, labels...), slices.Concat(rows...)
	few := slices.Clone(labels)
	clear(few[100:])
	anchorValues, pixels := make([]float64, len(rows)), make([]uint8, len(values))
	for i, row := range rows {
		anchorValues[i] = row[0] + row[1]
	}
	for at, value := range values {
		pixels[at] = uint8(max(0, 25*value))
	}
	anchored := must(dataset.New(values, 11, dataset.Description{AnchorValues: []dataset.NumberColumn{{Name: "sum", Values: anchorValues}}}))
	images := must(dataset.New(pixels, 11, dataset.Description{Labels: labels, Schema: dataset.Schema{ImageShape: []int{1, 11}}}))
	targets := slices.Clone(anchorValues)
	targets[5] = math.NaN()
	grid := stm.Rect(5, 7)
	layeredSOM := stm.Config{Kind: stm.SOM, Grid: grid, Preparation: dataset.Preparation{Layers: []dataset.Layer{layer("few", 2, "x1", "x2")}}}
	gapped := keptGaps(withSomeGaps(rows), labels...)
	uneven := unevenWeights(len(rows))
	copies := slices.Repeat([]float64{2, 0, 1}, len(rows))[:len(rows)]
	return map[string]variety{
		"gaps":            {gapped, stm.Config{Grid: grid, Preparation: layeredSOM.Preparation}},
		"online gaps":     {gapped, stm.Config{Kind: stm.LVQ, Units: 13, BatchSize: 1, Metric: stm.Manhattan}},
		"manhattan":       {images, stm.Config{Grid: grid, Metric: stm.Manhattan, Balanced: true}},
		"weights":         {weighted(gapped, uneven...), stm.Config{Kind: stm.KMeans, Units: 9}},
		"weighted target": {weighted(withTargets(rows, targets...), uneven...), stm.Config{Grid: grid}},
		"whole weights":   {weighted(floats, copies...), stm.Config{Kind: stm.SOM, Grid: grid}},
		"kmeans":          {floats, stm.Config{Kind: stm.KMeans, Units: 26, Restarts: 2}},
		"outlier":         {tableOf(append(rows[:300:300], slices.Repeat([]float64{1e25}, 11))), stm.Config{Kind: stm.KMeans, Units: 5, Preparation: unscaled}},
		"som":             {floats, stm.Config{Kind: stm.SOM, Grid: grid, Segments: 4}},
		"hex torus":       {floats, stm.Config{Kind: stm.SOM, Grid: stm.Grid{Rows: 4, Columns: 5, Hex: true, Torus: true}, Kernel: stm.Bubble}},
		"cosine cube":     {floats, stm.Config{Grid: stm.Grid{Rows: 3, Columns: 2, Layers: 4}, Metric: stm.Cosine}},
		"stm of bytes":    {images, stm.Config{Grid: grid, Refine: 1}},
		"few labels":      {tableOf(rows, few...), stm.Config{Grid: grid, WinnerInClass: true}},
		"row anchors":     {anchored, stm.Config{Grid: stm.Rect(1, 9)}},
		"target":          {withTargets(rows, targets...), stm.Config{Grid: grid}},
		"kmeans target":   {withTargets(rows, targets...), stm.Config{Kind: stm.KMeans}},
		"layers":          {floats, layeredSOM},
		"components":      {floats, stm.Config{Grid: grid, Preparation: dataset.Preparation{Components: 3}}},
		"online":          {images, stm.Config{Grid: grid, Mode: stm.Online}},
		"mini-batch":      {floats, stm.Config{Grid: grid, BatchSize: 50}},
		"glvq":            {floats, stm.Config{Kind: stm.LVQ, Units: 13}},
		"lvq1":            {images, stm.Config{Kind: stm.LVQ, Units: 7, Rule: stm.LVQ1, Start: stm.StartKMeansPlusPlus}},
		"online kmeans":   {floats, stm.Config{Kind: stm.KMeans, Units: 9, BatchSize: 33}},
	}
}

func TestThreadsKernelsAndChunksLeaveTheBytesAlone(t *testing.T) {
	for name, v := range varieties() {
		t.Run(name, func(t *testing.T) {
			v.config.Epochs = 3
			want := fileOf(fit(t, v.data, v.config))
			check := func(options cpu.Options, chunkRows int) {
				v.config.Backend = enginetest.Chunked{Backend: must(cpu.New(options)), Rows: chunkRows}
				if !bytes.Equal(fileOf(fit(t, v.data, v.config)), want) {
					t.Errorf("%+v with chunks of %d gives another file", options, chunkRows)
				}
			}
			for _, kernels := range simd.Available() {
				for threads := 1; threads <= 3; threads++ {
					check(cpu.Options{Threads: threads, Kernels: kernels.Name}, 0)
				}
			}
			check(cpu.Options{Threads: 2}, 1)
			check(cpu.Options{Threads: 3}, 7)
		})
	}
}

func TestTheTypeThatHoldsValuesLeavesTheBytesAlone(t *testing.T) {
	images := varieties()["stm of bytes"].data
	description := dataset.Description{Schema: images.Schema()}
	asBytes := must(dataset.New(images.Bytes(), 11, description))
	asFloats := must(dataset.New(slices.Concat(rowsOf(images)...), 11, description))
	for _, config := range []stm.Config{{Epochs: 3}, {Epochs: 3, Kind: stm.KMeans}, {Epochs: 1, BatchSize: 10}} {
		if !bytes.Equal(fileOf(fit(t, asBytes, config)), fileOf(fit(t, asFloats, config))) {
			t.Errorf("bytes and floats give different files for %+v", config)
		}
	}
}

func TestFloat32RowsGiveFloat64sMapAndAreNotChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []float32{1, 0x1p-70} {
		narrow, wide := make([]float32, 500*7), make([]float64, 500*7)
		for at := range narrow {
			narrow[at] = size * float32(random.NormFloat64())
			wide[at] = float64(narrow[at])
		}
		before := slices.Clone(narrow)
		asNarrow, asWide := must(dataset.New(narrow, 7, dataset.Description{})), must(dataset.New(wide, 7, dataset.Description{}))
		for _, config := range []stm.Config{{Kind: stm.KMeans}, {Kind: stm.SOM}, {Kind: stm.SOM, Mode: stm.Online}} {
			config.Epochs, config.Preparation = 3, unscaled
			if !bytes.Equal(fileOf(fit(t, asNarrow, config)), fileOf(fit(t, asWide, config))) {
				t.Errorf("at size %g, float32 and float64 give different files for %+v", size, config)
			}
		}
		if !slices.Equal(narrow, before) {
			t.Errorf("at size %g, training changed the caller's rows", size)
		}
	}
}

func TestAnotherSeedGivesAnotherMap(t *testing.T) {
	if slices.Equal(flat(fit(t, iris(), stm.Config{})), flat(fit(t, iris(), stm.Config{Seed: 1}))) {
		t.Error("the seed changes nothing")
	}
}

func TestASavedModelGivesTheSameAnswers(t *testing.T) {
	for name, v := range varieties() {
		t.Run(name, func(t *testing.T) {
			v.config.Epochs = 2
			model, path := fit(t, v.data, v.config), filepath.Join(t.TempDir(), "map.topo")
			if err := model.Save(path); err != nil {
				t.Fatal(err)
			}
			loaded := must(stm.Load(path))
			answers := func(m *stm.Model) []any {
				return []any{
					must(m.Predict(t.Context(), v.data, nil)), scoresOf(t, m, v.data),
					// A gap is NaN, which equals nothing, but its JSON does.
					must(json.Marshal(must(m.Explain(v.data.Row(nil, 5))))),
					m.Prototypes(), m.Settings(), m.Schema(), m.History(), m.Classes(), m.Segments(), m.Checksum(), fileOf(m),
				}
			}
			before := answers(model)
			for k, after := range answers(loaded) {
				if !reflect.DeepEqual(after, before[k]) {
					t.Errorf("answer %d, a %T, has changed", k, after)
				}
			}
			for i, want := range must(model.Predict(t.Context(), v.data, nil)) {
				if got := must(loaded.PredictRow(v.data.Row(nil, i))); got != want {
					t.Fatalf("row %d alone gives %+v, and among the others %+v", i, got, want)
				}
			}
		})
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	file := fileOf(fit(t, iris(), stm.Config{Grid: stm.Rect(3, 3)}))
	for at := 0; at < len(file); at += 97 {
		altered := slices.Clone(file)
		altered[at] ^= 1
		for _, damaged := range [][]byte{file[:at], altered} {
			if _, err := stm.Read(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
}
