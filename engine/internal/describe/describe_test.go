package describe_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/describe"
)

func TestMeansAndCommonestValuesPassOverGaps(t *testing.T) {
	nan := math.NaN()
	data, err := dataset.New([]float64{1, 1, nan, 0, 4, 1}, 2, dataset.Description{
		Schema: dataset.Schema{
			Columns: []dataset.Column{{Name: "size"}, {Name: "colour", Categories: []string{"blue", "red"}}},
			Missing: dataset.MissingMean, LabelColumn: "class", IDColumn: "id",
		},
		Labels: []string{"b", "a", ""},
		Kept: []dataset.TextColumn{
			{Name: "id", Cells: []string{"p", "q", "r"}},
			{Name: "Size", Cells: []string{"1", "", "4"}},
			{Name: "month", Cells: []string{"May", "May", "June"}},
			{Name: "town", Cells: []string{"", "", "Ely"}},
			{Name: "age", Cells: []string{"10", "", "20"}, Values: []float64{10, nan, 20}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	table := describe.New(data, "month")
	for want, rows := range map[string][]int{
		"size=2.5 colour=red class=a town=Ely age=15 ":   {0, 1, 2},
		"size=1 colour=blue class=a town=NaN age=10 ":    {0, 1},
		"size=4 colour=red class=NaN town=Ely age=20 ":   {2},
		"size=NaN colour=blue class=a town=NaN age=NaN ": {1},
	} {
		got := ""
		for j, value := range table.Summarise(rows).Typical() {
			var shown any = value
			if category := table.Columns[j].Category(value); category != "" {
				shown = category
			}
			got += fmt.Sprintf("%s=%v ", table.Columns[j].Name, shown)
		}
		if got != want {
			t.Errorf("rows %v: got %q, want %q", rows, got, want)
		}
	}
}

func TestLabelsThatAreNumbersSortAsNumbers(t *testing.T) {
	data, err := dataset.New([]float64{1, 2}, 1, dataset.Description{Labels: []string{"10", "2"}})
	if err != nil {
		t.Fatal(err)
	}
	table := describe.New(data, "")
	label := table.Columns[1]
	if got := fmt.Sprint(label.Categories, " ", label.Category(table.Summarise([]int{0, 1}).Typical()[1])); got != "[2 10] 2" {
		t.Errorf("got %s, want the categories [2 10], and 2 from the tie", got)
	}
}
