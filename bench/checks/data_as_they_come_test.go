//go:build release

package checks

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// The counts are those of the files themselves, by pandas.
func TestPublishedTablesTrainAnSMNNWithOnlyALabel(t *testing.T) {
	for _, c := range []struct {
		name, label            string
		rows, columns, classes int
	}{
		{"mixed/attrition.csv.gz", "class", 1470, 30, 2},
		{"mixed/cells.csv.gz", "class", 2019, 56, 2},
		{"mixed/credit.csv.gz", "class", 4454, 13, 2},
		{"mixed/dna.csv.gz", "class", 3186, 180, 3},
		{"mixed/hpc.csv.gz", "class", 4331, 7, 4},
		{"mixed/mlc_churn.csv.gz", "class", 5000, 19, 2},
		{"mixed/pima.csv.gz", "class", 768, 8, 2},
		{"mixed/remote.csv.gz", "class", 5000, 20, 2},
		{"mixed/sonar.csv.gz", "class", 208, 60, 2},
		{"mixed/soybean.csv.gz", "class", 683, 35, 19},
		{"mixed/titanic.csv.gz", "class", 2201, 3, 2},
		{"mixed/vehicle.csv.gz", "class", 846, 18, 4},
		{"mixed/vowel.csv.gz", "class", 990, 10, 11},
		{"files/car.data", "last", 1728, 6, 4},
		{"files/seeds_dataset.txt", "last", 210, 7, 3},
		{"files/aggregation.arff", "class", 788, 2, 7},
		{"hard/regions.parquet", "region", 18, 2, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, err := read.File(publicFile(t, c.name), read.Options{Label: c.label, Categorical: []string{read.Auto}})
			if err != nil {
				t.Fatal(err)
			}
			m, err := smnn.Fit(t.Context(), data, smnn.Config{})
			if err != nil {
				t.Fatal(err)
			}
			got := []int{m.TrainingRows(), len(m.Schema().Columns), len(m.Classes())}
			if want := []int{c.rows, c.columns, c.classes}; !slices.Equal(got, want) {
				t.Errorf("rows, columns and classes: got %v, want %v", got, want)
			}
		})
	}
}

func TestPublishedTablesTrainASOMWithNoOption(t *testing.T) {
	for name, want := range map[string][]int{
		"files/marketing_campaign.csv": {2240, 25}, "files/drug-use-by-age.csv": {17, 27}, "files/yeast.csv.gz": {800, 73},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := read.File(publicFile(t, name), read.Options{})
			if err != nil {
				t.Fatal(err)
			}
			m, scores, err := stm.FitAndScore(t.Context(), data.Large(), stm.Config{Kind: stm.SOM}, func() {})
			if err != nil {
				t.Fatal(err)
			}
			if got := []int{scores.Rows, len(m.Features())}; !slices.Equal(got, want) || slices.Contains(m.Features(), "ID") {
				t.Errorf("got %d rows of %q, want rows and features %v", scores.Rows, m.Features(), want)
			}
		})
	}
}
