package model_test

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
)

// wholeNumbers returns rows of three overlapping classes. Every value is a whole
// number in 0..255, so that every processor makes the same ones.
func wholeNumbers(count, columns int) ([]float64, dataset.Description) {
	random := exact.NewRandom(1, "pinned")
	var values []float64
	var description dataset.Description
	for i := range count {
		for j := range columns {
			hash := random.Hash(len(values))
			values = append(values, float64(hash%80+hash>>32%80)+float64(45*((i+j)%3)))
		}
		description.Labels = append(description.Labels, strconv.Itoa(i%3))
	}
	return values, description
}

func plainTable(count, columns int) *dataset.Dataset {
	values, description := wholeNumbers(count, columns)
	return must(dataset.New(values, columns, description))
}

// pricedTable has a target in place of the labels.
func pricedTable() *dataset.Dataset {
	values, _ := wholeNumbers(200, 4)
	var description dataset.Description
	for row := range slices.Chunk(values, 4) {
		description.TargetValues = append(description.TargetValues, row[0]*row[1]+20*row[2])
	}
	return must(dataset.New(values, 4, description))
}

func imageTable() *dataset.Dataset {
	values, description := wholeNumbers(240, 36)
	description.ImageShape = []int{6, 6}
	return must(dataset.New(values, 36, description))
}

// dirtyTable has a category, a flag, gaps, a wild value and rows without a label.
func dirtyTable(missing dataset.Missing) *dataset.Dataset {
	values, description := wholeNumbers(240, 4)
	description.Columns = []dataset.Column{{Name: "town", Categories: []string{"a", "b", "c"}}, {Name: "flag"}, {Name: "size"}, {Name: "age"}}
	description.Missing = missing
	for i := range 240 {
		values[4*i] = math.Floor(values[4*i] / 90)
		values[4*i+1] = math.Floor(values[4*i+1] / 128)
		if i%17 == 3 {
			values[4*i+2] = nan
		}
		if i%11 == 5 {
			description.Labels[i] = ""
		}
	}
	values[3] = -9999
	return must(dataset.New(values, 4, description))
}

// sparseTable is some rows of dirtyTable, with its category as a number, and a few counts among a hundred more columns.
func sparseTable() *dataset.Dataset {
	dirty := dirtyTable(dataset.MissingDrop)
	description := dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingDrop}}
	for _, name := range dirty.Schema().Names() {
		description.Columns = append(description.Columns, dataset.Column{Name: name})
	}
	for word := range 100 {
		description.Columns = append(description.Columns, dataset.Column{Name: "word" + strconv.Itoa(word)})
	}
	starts := []int{0}
	var indices []int32
	var values []float64
	for i := range 90 {
		indices = append(indices, 0, 1, 2, 3, int32(4+i%3), int32(7+i*i%97))
		values = append(append(values, dirty.Row(nil, i)...), 2, 1)
		starts = append(starts, len(values))
		description.Labels = append(description.Labels, dirty.Label(i))
	}
	return must(dataset.NewSparse(starts, indices, values, len(description.Columns), description))
}

func anchoredTable() *dataset.Dataset {
	values, description := wholeNumbers(240, 3)
	description.Labels = nil

	description.AnchorValues = []dataset.NumberColumn{{Name: "place", Values: values[:240]}}
	return must(dataset.New(values, 3, description))
}

// pinned is a fit whose model must never change by accident.
type pinned struct {
	data *dataset.Dataset
	// config is a *stm.Config, an *updated or a *smnn.Config.
	config any
}

func pinnedFits() map[string]pinned {
	plain := plainTable(300, 5)
	filled := dirtyTable(dataset.MissingMean)
	prepared := dataset.Preparation{
		Scale:      dataset.ScaleRobust,
		Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"size"}}},
		Weights:    []dataset.Weight{{Columns: []string{"flag"}, Factor: 2}},
	}
	layered := dataset.Preparation{Layers: []dataset.Layer{{Name: "place", Columns: []string{"town"}}}}
	components := dataset.Preparation{Components: 3}
	return map[string]pinned{
		"k-means":                {plain, &stm.Config{Kind: stm.KMeans, Units: 7, Restarts: 2}},
		"k-means, mini-batch":    {plain, &stm.Config{Kind: stm.KMeans, Units: 7, BatchSize: 32}},
		"k-means, cosine":        {plain, &stm.Config{Kind: stm.KMeans, Units: 7, Metric: stm.Cosine}},
		"k-means, many rows":     {plainTable(70_000, 2), &stm.Config{Kind: stm.KMeans, Units: 5, Epochs: 3}},
		"som":                    {plain, &stm.Config{Kind: stm.SOM, Segments: 3}},
		"som, online":            {plain, &stm.Config{Kind: stm.SOM, Mode: stm.Online, Epochs: 3}},
		"som, online cosine":     {plain, &stm.Config{Kind: stm.SOM, Mode: stm.Online, Epochs: 3, Metric: stm.Cosine}},
		"som, hexagonal torus":   {plain, &stm.Config{Kind: stm.SOM, Grid: stm.Grid{Rows: 4, Columns: 5, Hex: true, Torus: true}, Kernel: stm.Bubble}},
		"som, components":        {plain, &stm.Config{Kind: stm.SOM, Preparation: components}},
		"som, dropped rows":      {dirtyTable(dataset.MissingDrop), &stm.Config{Kind: stm.SOM, Preparation: prepared}},
		"stm":                    {plain, &stm.Config{}},
		"stm, online":            {plain, &stm.Config{BatchSize: 8, Epochs: 3}},
		"stm, refined":           {plain, &stm.Config{WinnerInClass: true, Refine: 2}},
		"stm, categories":        {filled, &stm.Config{}},
		"stm, images":            {imageTable(), &stm.Config{}},
		"stm, anchor columns":    {anchoredTable(), &stm.Config{}},
		"stm, updated":           {filled, &updated{Options: stm.UpdateOptions{Forget: 0.3}}},
		"stm, target":            {pricedTable(), &stm.Config{}},
		"som, layers":            {filled, &stm.Config{Kind: stm.SOM, Preparation: layered}},
		"k-means, sparse":        {sparseTable(), &stm.Config{Kind: stm.KMeans, Units: 5}},
		"som, sparse cosine":     {sparseTable(), &stm.Config{Kind: stm.SOM, Metric: stm.Cosine}},
		"glvq":                   {plain, &stm.Config{Kind: stm.LVQ}},
		"lvq1":                   {filled, &stm.Config{Kind: stm.LVQ, Rule: stm.LVQ1}},
		"smnn, local":            {plain, &smnn.Config{}},
		"smnn, by epochs":        {plain, &smnn.Config{Epochs: 20}},
		"smnn, target":           {pricedTable(), &smnn.Config{}},
		"smnn, target by epochs": {pricedTable(), &smnn.Config{Epochs: 5}},
		"smnn, paper":            {plainTable(200, 2), &smnn.Config{Method: smnn.Paper, Epochs: 5}},
		"smnn, paper by walking": {plainTable(60, 7), &smnn.Config{Method: smnn.Paper, Epochs: 5, BatchSize: 4}},
		"smnn, fixed":            {plainTable(200, 2), &smnn.Config{Method: smnn.Fixed}},
		"smnn, categories":       {filled, &smnn.Config{}},
		"smnn, images":           {imageTable(), &smnn.Config{Preparation: components}},
		"smnn, medoids":          {plain, &smnn.Config{Support: smnn.Support{Rule: smnn.SupportMedoids, Count: 30}}},
		"smnn, net":              {plain, &smnn.Config{Support: smnn.Support{Rule: smnn.SupportNet, Epsilon: 1.5}}},
		"smnn, boundary":         {plainTable(200, 2), &smnn.Config{Support: smnn.Support{Rule: smnn.SupportBoundary}}},
	}
}

func (p pinned) checksum(ctx context.Context, data *dataset.Large) string {
	return must(fitBy(ctx, data, p.config)).Checksum()
}

// A change that is meant to alter a model copies the new checksum from the failure into the file.
func TestTrainedModelsKeepTheirChecksums(t *testing.T) {
	var want map[string]string
	if err := json.Unmarshal(must(os.ReadFile("testdata/checksums.json")), &want); err != nil {
		t.Fatal(err)
	}
	check := func(name, got string) {
		if got != want[name] {
			t.Errorf("%q: %q,", name, got)
		}
	}
	for name, fit := range pinnedFits() {
		check(name, fit.checksum(t.Context(), fit.data.Large()))
	}
	many := plainTable(36_000, 3)
	for name, fit := range map[string]pinned{
		"stm, from disk":  {many, &stm.Config{Grid: stm.Rect(4, 4), Epochs: 3}},
		"smnn, from disk": {many, &smnn.Config{Epochs: 3, Support: smnn.Support{Rule: smnn.SupportRandom, Count: 60}}},
	} {
		for _, ranks := range []int{1, 2} {
			placing := collectivetest.Placing{Ranks: ranks, MaxMemory: 1 << 20}
			err := placing.Run(t.Context(), fit.data, func(ctx context.Context, data *dataset.Large) error {
				check(name, fit.checksum(ctx, data))
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}
