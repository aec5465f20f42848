package dataset_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/topolearn/topolearn/engine/dataset"
)

func must(t *testing.T) func(*dataset.Dataset, error) *dataset.Dataset {
	return func(data *dataset.Dataset, err error) *dataset.Dataset {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
}

// printed checks a value by its printed form, in which NaN equals NaN.
func printed(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func rowsOf(data *dataset.Dataset) (rows [][]float64) {
	for i := range data.Len() {
		rows = append(rows, data.Row(nil, i))
	}
	return rows
}

func named(names ...string) (schema dataset.Schema) {
	for _, name := range names {
		schema.Columns = append(schema.Columns, dataset.Column{Name: name})
	}
	return schema
}

func TestNewKeepsTypeLabelsAndOrder(t *testing.T) {
	data := must(t)(dataset.New([]uint8{1, 2, 3, 4, 5, 6}, 2, dataset.Description{Labels: []string{"b", "", "a"}}))
	printed(t, rowsOf(data), "[[1 2] [3 4] [5 6]]")
	printed(t, data.Bytes(), "[1 2 3 4 5 6]")
	printed(t, data.Schema().Names(), "[x1 x2]")
	printed(t, []any{data.Classes(), data.Class(0), data.Class(1), data.Label(2)}, "[[a b] 1 -1 a]")

	transposed := must(t)(dataset.FromMatrix(mat.NewDense(2, 2, []float64{1, 2, 3, 4}).T(), dataset.Description{}))
	printed(t, rowsOf(transposed), "[[1 3] [2 4]]")
}

func TestNewRefusesBadValuesWithTheirPlace(t *testing.T) {
	city := dataset.Schema{Columns: []dataset.Column{{Name: "a"}, {Name: "city", Categories: []string{"Oslo"}}}}
	for want, c := range map[string]struct {
		values      []float64
		description dataset.Description
	}{
		"no rows":    {},
		"whole rows": {values: []float64{1, 2, 3}},
		`row 1, column 1 ("x1"): the value is NaN`: {values: []float64{1, 2, math.NaN(), 4}},
		"+Inf is past the limit":                   {values: []float64{1, math.Inf(1)}},
		"1 rows but 2 labels":                      {[]float64{1, 2}, dataset.Description{Labels: []string{"a", "b"}}},
		"1 rows but 2 ids":                         {[]float64{1, 2}, dataset.Description{IDs: []string{"a", "b"}}},
		`column "k" has 0 cells`:                   {[]float64{1, 2}, dataset.Description{Kept: []dataset.TextColumn{{Name: "k"}}}},
		`column "t" has 0 cells`:                   {[]float64{1, 2}, dataset.Description{AnchorValues: []dataset.NumberColumn{{Name: "t"}}}},
		"1 columns are named":                      {[]float64{1, 2}, dataset.Description{Schema: named("a")}},
		"image shape [3 1]":                        {[]float64{1, 2}, dataset.Description{Schema: dataset.Schema{ImageShape: []int{3, 1}}}},
		"1 is not the index of a category":         {[]float64{1, 1}, dataset.Description{Schema: city}},
	} {
		_, err := dataset.New(c.values, 2, c.description)
		if fault := new(*dataset.Error); !errors.As(err, fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
