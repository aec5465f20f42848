package stm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func segmentsOf(model *stm.Model) (names []string) {
	for _, unit := range model.Units() {
		names = append(names, unit.Segment)
	}
	return names
}

func TestSegmentsAreNumberedByRowsThenByLowestUnit(t *testing.T) {
	model := mapWith(t, stm.Rect(1, 7), column(50, 0, 1, 51, 100, 101, 102))
	segmented := must(model.Segment(t.Context(), 3, false))
	wantEqual(t, "units' segments", segmentsOf(segmented), "1", "2", "2", "1", "0", "0", "0")
	wantEqual(t, "names", segmented.Segments(), "0", "1", "2")
	wantEqual(t, "a row's segment", []string{must(segmented.PredictRow([]float64{2})).Segment}, "2")
	if model.Segments() != nil || model.Checksum() == segmented.Checksum() {
		t.Error("segmenting must make another model and leave the first alone")
	}
	wantEqual(t, "connected", segmentsOf(must(model.Segment(t.Context(), 4, true))), "2", "1", "1", "3", "0", "0", "0")
}

func TestSegmentsMayBeNamed(t *testing.T) {
	model := mapWith(t, stm.Rect(1, 3), column(0, 1, 2))
	wantEqual(t, "names", must(model.WithSegments([]string{"low", "high", "high"})).Segments(), "high", "low")
	_, err := model.WithSegments([]string{"low", "high"})
	wantError(t, err, "2 names for 3 units")
	_, err = model.WithSegments([]string{"low", "", "high"})
	wantError(t, err, "unit 1 has no segment")
	_, err = model.Segment(t.Context(), 4, false)
	wantError(t, err, "ask for 1 to 3")
	_, err = fit(t, iris(), stm.Config{Kind: stm.KMeans}).Segment(t.Context(), 2, true)
	wantError(t, err, "needs a grid")
}

func TestAProfileDescribesEachGroup(t *testing.T) {
	nan := math.NaN()
	data := must(dataset.New([]float64{0, 2, 9, 21, nan}, 1, dataset.Description{
		Schema: dataset.Schema{Missing: dataset.MissingDrop}, Labels: []string{"b", "a", "b", "b", "a"},
		Kept: []dataset.TextColumn{
			{Name: "shop", Cells: []string{"x", "y", "x", "x", "x"}},
			{Name: "age", Cells: []string{"30", "", "50", "70", "1"}, Values: []float64{30, nan, 50, 70, 1}},
		},
	}))
	model := mapWith(t, stm.Rect(1, 4), column(0, 10, 20, 99))
	_, err := model.Profile(t.Context(), data, stm.ProfileOptions{BySegment: true})
	wantError(t, err, "no segments")
	model = must(model.WithSegments([]string{"low", "high", "high", "high"}))
	table := func(options stm.ProfileOptions) (names []string, numbers []float64) {
		profile := must(model.Profile(t.Context(), data, options))
		names = dataset.Schema{Columns: profile.Columns}.Names()
		for _, g := range profile.Groups {
			names, numbers = append(names, g.Within+g.Segment), slices.Concat(numbers, []float64{float64(g.Unit), float64(g.Rows), g.Share}, g.Values[:2])
		}
		return names, numbers
	}
	names, numbers := table(stm.ProfileOptions{})
	wantEqual(t, "by unit", names, "x1", "label", "shop", "age", "low", "high", "high")
	wantEqual(t, "by unit", numbers, 0, 2, 0.5, 1, 0, 1, 1, 0.25, 9, 1, 2, 1, 0.25, 21, 1)
	names, numbers = table(stm.ProfileOptions{BySegment: true, Within: "shop"})
	wantEqual(t, "by segment", names, "x1", "label", "age", "xhigh", "xlow", "ylow")
	wantEqual(t, "by segment", numbers, -1, 2, 2.0/3, 15, 1, -1, 1, 1.0/3, 0, 1, -1, 1, 1, 2, 0)
}
