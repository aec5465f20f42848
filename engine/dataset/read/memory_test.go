package read_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
)

// csvOf writes a frame as text.
func csvOf(columns []read.Column, rows int) string {
	lines := make([][]string, rows+1)
	for _, column := range columns {
		lines[0] = append(lines[0], column.Name)
		for i := range rows {
			cell := ""
			if column.Numbers != nil {
				cell = fileout.Number(column.Numbers[i])
			} else if column.Codes[i] >= 0 {
				cell = column.Texts[column.Codes[i]]
			}
			lines[i+1] = append(lines[i+1], cell)
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.Join(line, ",") + "\n")
	}
	return text.String()
}

func rowsLabelsAndIDs(data *dataset.Dataset) (rows []string) {
	for i := range data.Len() {
		rows = append(rows, fmt.Sprint(data.Row(nil, i), data.Label(i)))
	}
	return append(rows, data.IDs()...)
}

func TestAFrameIsReadAsItsFileIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(25, 40).Draw(t, "rows")
		text := func(name string, texts ...string) read.Column {
			return read.Column{Name: name, Texts: texts, Codes: rapid.SliceOfN(rapid.Int32Range(-1, int32(len(texts)-1)), rows, rows).Draw(t, name)}
		}
		counter := make([]float64, rows)
		for i := range counter {
			counter[i] = float64(i)
		}
		columns := []read.Column{
			{Name: "customer_id", Numbers: counter},
			{Name: "spend", Numbers: rapid.SliceOfN(rapid.SampledFrom([]float64{0.25, -999, 7, math.NaN()}), rows, rows).Draw(t, "spend")},
			{Name: "visits", Numbers: slices.Repeat([]float64{3}, rows)},
			text("town", "Leeds", "leeds ", "York"), text("member", "True", "False"), text("price", "$4", "$5.50"),
			text("joined", "2020-01-02", "2021-03-04"), text("class", "stays", "goes"),
		}
		options := read.Options{Label: "class", Categorical: []string{rapid.SampledFrom([]string{read.Auto, "none"}).Draw(t, "categorical")}, MissingValues: []string{"-999"}}
		want, wantErr := read.From(strings.NewReader(csvOf(columns, rows)), "table", options)
		got, err := read.Frame(columns, "table", options)
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		if !reflect.DeepEqual(got.Schema(), want.Schema()) || !slices.Equal(rowsLabelsAndIDs(got), rowsLabelsAndIDs(want)) {
			t.Fatalf("the frame gives\n%+v\n%v\nand the file\n%+v\n%v", got.Schema(), rowsLabelsAndIDs(got), want.Schema(), rowsLabelsAndIDs(want))
		}
	})
}

func TestAFrameFindsCategoriesThatBeginFarDown(t *testing.T) {
	codes := slices.Concat(slices.Repeat([]int32{0}, 1000), slices.Repeat([]int32{1}, 200))
	data, err := read.Frame([]read.Column{{Name: "ward", Texts: []string{"7", "north"}, Codes: codes}}, "table", read.Options{Categorical: []string{read.Auto}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "categories", data.Schema().Columns[0].Categories, []string{"7", "north"})
}

func TestAFaultyFrameIsRefused(t *testing.T) {
	sound := read.Column{Name: "a", Numbers: []float64{1, 2}}
	for problem, columns := range map[string][]read.Column{
		"no rows":                nil,
		"has 1 cells":            {sound, {Name: "b", Numbers: []float64{1}}},
		"none of its 1 texts":    {sound, {Name: "b", Texts: []string{"x"}, Codes: []int32{0, 1}}},
		"both numbers and codes": {sound, {Name: "b", Numbers: []float64{1}, Codes: []int32{-1}}},
		`row 1, column 2 ("b")`:  {sound, {Name: "b", Numbers: []float64{1, math.Inf(1)}}},
	} {
		_, err := read.Frame(columns, "table", read.Options{})
		contains(t, fmt.Sprint(err), problem)
	}
}

func TestAnArrayIsSharedAndNeverWritten(t *testing.T) {
	floats := []float32{0, 5, 1, 6}
	shared, err := read.Array(read.Matrix[float32]{Values: floats, Columns: 2}, "rows", read.Options{})
	if err != nil || &shared.Floats()[0] != &floats[0] {
		t.Errorf("the values were copied, or: %v", err)
	}
	values := []float64{7, -999, 2, 8, 3, 4}
	for _, options := range []read.Options{{Ignore: []string{"1"}}, {MissingValues: []string{"-999"}}, {Categorical: []string{"3"}}} {
		if _, err := read.Array(read.Matrix[float64]{Values: values, Columns: 3}, "rows", options); err != nil {
			t.Fatal(err)
		}
		equal(t, "values", values, []float64{7, -999, 2, 8, 3, 4})
	}
}

func TestAnArraysLabelsMayBeTargets(t *testing.T) {
	m := read.Matrix[uint8]{Values: []uint8{1, 2}, Columns: 1, Labels: []string{"0.5", "2"}}
	data, err := read.Array(m, "rows", read.Options{Target: "price"})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "targets", data.TargetValues(), []float64{0.5, 2})
	m.Labels = m.Labels[:1]
	_, err = read.Array(m, "rows", read.Options{})
	contains(t, fmt.Sprint(err), "2 rows but 1 labels")
}

func TestASparseArrayStaysSparseAndIsNeverWritten(t *testing.T) {
	m := read.SparseMatrix[float64]{Starts: []int{0, 2, 3}, Indices: []int32{0, 2, 1}, Values: []float64{4, 5, 6}, Columns: 3}
	got := collect(t, read.Options{Ignore: []string{"1"}}, func(o read.Options) (*dataset.Dataset, error) { return read.SparseArray(m, "rows", o) })
	equal(t, "sparse", got.hasRows([]float64{0, 5}, []float64{6, 0}).IsSparse(), true)
	equal(t, "the matrix", fmt.Sprint(m.Starts, m.Indices, m.Values), "[0 2 3] [0 2 1] [4 5 6]")
	for problem, faulty := range map[string]read.SparseMatrix[float64]{
		"no rows":        {Columns: 3},
		"must rise":      {Starts: []int{0, 4, 3}, Indices: m.Indices, Values: m.Values, Columns: 3},
		"needs a column": {Starts: m.Starts, Indices: m.Indices, Values: m.Values, Columns: 2},
	} {
		_, err := read.SparseArray(faulty, "rows", read.Options{})
		contains(t, fmt.Sprint(err), problem)
	}
}
