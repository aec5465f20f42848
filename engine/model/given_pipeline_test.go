package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// named gives the first so many of three columns, of which the last is half empty.
func named(count int, rule dataset.Missing) *dataset.Dataset {
	all, description := wholeNumbers(60, 3)
	var values []float64
	for i, row := range slices.Collect(slices.Chunk(all, 3)) {
		if i%2 == 0 {
			row[2] = nan
		}
		values = append(values, row[:count]...)
	}
	description.Columns = []dataset.Column{{Name: "a"}, {Name: "b"}, {Name: "unused"}}[:count]
	description.Missing = rule
	return must(dataset.New(values, count, description))
}

func TestAGapInAColumnThatAGivenPipelineIgnoresCostsNoRow(t *testing.T) {
	narrow, wide := named(2, dataset.MissingDrop), named(3, dataset.MissingDrop)
	pipeline := must(stm.Fit(t.Context(), narrow, stm.Config{})).Pipeline()
	for _, config := range []any{&stm.Config{Pipeline: pipeline}, &smnn.Config{Pipeline: pipeline}} {
		if must(fitBy(t.Context(), wide.Large(), config)).Checksum() != must(fitBy(t.Context(), narrow.Large(), config)).Checksum() {
			t.Errorf("%T: the unused column changed the model", config)
		}
	}
	_, scores, err := stm.FitAndScore(t.Context(), wide.Large(), stm.Config{Pipeline: pipeline}, nil)
	if err != nil || scores.Rows != 60 || scores.SkippedRows != 0 {
		t.Errorf("got %+v, %v", scores, err)
	}
}

func TestAPipelineThatFillsGapsSkipsNoRow(t *testing.T) {
	pipeline := must(stm.Fit(t.Context(), named(3, dataset.MissingMean), stm.Config{})).Pipeline()
	_, err := stm.Fit(t.Context(), named(3, dataset.MissingDrop), stm.Config{Pipeline: pipeline})
	if err == nil || !strings.Contains(err.Error(), "fills gaps") {
		t.Errorf("got %v", err)
	}
}
