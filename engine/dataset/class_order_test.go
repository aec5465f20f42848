package dataset_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
)

func TestClassesThatAreNumbersSortAsNumbersWhereverTheRowsAre(t *testing.T) {
	var labels []string
	for _, label := range []string{"other", "10", "2", "-1", "100", "9"} {
		labels = append(labels, slices.Repeat([]string{label}, 150)...)
	}
	data := numbered(labels)
	if want := []string{"-1", "2", "9", "10", "100", "other"}; !slices.Equal(data.Classes(), want) {
		t.Fatalf("got %q, want %q", data.Classes(), want)
	}
	for _, placing := range collectivetest.Placings {
		if err := splitsAlike(t.Context(), placing, data, 0.25, 1); err != nil {
			t.Errorf("%+v: %v", placing, err)
		}
	}
}

func TestRowsKeepTheirMeaningUnderASchemaInTextOrder(t *testing.T) {
	column := dataset.Column{Name: "size", Categories: []string{"2", "10"}}
	data, err := dataset.New([]float64{0, 1}, 1, dataset.Description{Schema: dataset.Schema{Columns: []dataset.Column{column}}, Labels: []string{"2.0", "10"}})
	if err != nil {
		t.Fatal(err)
	}
	inTextOrder := []string{"10", "2"}
	matched, err := data.Match(dataset.Schema{Columns: []dataset.Column{{Name: "size", Categories: inTextOrder}}, Classes: inTextOrder})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"2", "10"} {
		if category := inTextOrder[int(matched.Row(nil, i)[0])]; category != want || matched.Label(i) != want {
			t.Errorf("row %d has the category %q and the label %q, want %q", i, category, matched.Label(i), want)
		}
	}
}
