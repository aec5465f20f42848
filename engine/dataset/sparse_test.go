package dataset_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
)

func ExampleNewSparse() {
	// Three rows of five columns. The second is all zeros.
	data, err := dataset.NewSparse([]int{0, 2, 2, 3}, []int32{0, 4, 2}, []float32{1, 2, 3}, 5, dataset.Description{})
	if err != nil {
		panic(err)
	}
	fmt.Println(data.Row(nil, 0))
	fmt.Println(data.SparseRow(nil, 2))
	// Output:
	// [1 0 0 0 2]
	// [2] [3]
}

// untidyRows draws sparse rows with repeats, zeros and indices in any order, and returns them in full too.
func untidyRows(t *rapid.T, width int) (*dataset.Dataset, [][]float64) {
	starts := []int{0}
	var indices []int32
	var values []float32
	var full [][]float64
	for range rapid.IntRange(1, 12).Draw(t, "rows") {
		row := make([]float64, width)
		for _, j := range rapid.SliceOfN(rapid.IntRange(0, width-1), 0, 5).Draw(t, "indices") {
			value := rapid.IntRange(-2, 2).Draw(t, "value")
			indices = append(indices, int32(j))
			values = append(values, float32(value))
			row[j] += float64(value)
		}
		starts = append(starts, len(values))
		full = append(full, row)
	}
	given := slices.Clone(indices)
	data, err := dataset.NewSparse(starts, indices, values, width, dataset.Description{})
	if err != nil || !slices.Equal(given, indices) {
		t.Fatalf("error %v, and the indices went from %v to %v", err, given, indices)
	}
	return data, full
}

func checkSparse(data *dataset.Dataset, want [][]float64) error {
	if !data.IsSparse() || data.Len() != len(want) {
		return fmt.Errorf("sparse is %v, with %d rows for %d", data.IsSparse(), data.Len(), len(want))
	}
	for i, row := range want {
		indices, values := data.SparseRow(nil, i)
		if got := data.Row(nil, i); !slices.Equal(got, row) || !slices.IsSorted(indices) || slices.Contains(values, 0) {
			return fmt.Errorf("row %d is %v, listed as %v at %v, and should be %v", i, got, values, indices, row)
		}
	}
	return nil
}

func TestSparseRowsStaySparseInSubsetsBlocksAndJoins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, full := untidyRows(t, 7)
		last := len(full) - 1
		subset, err := data.Subset([]int{last, 0, last})
		if err != nil {
			t.Fatal(err)
		}
		joined, err := dataset.Join(data.Schema(), append(slices.Collect(data.Blocks(5)), subset)...)
		if err == nil {
			err = checkSparse(joined, append(full, full[last], full[0], full[last]))
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestSparseRowsMatchColumnsByName(t *testing.T) {
	named := func(names ...string) (schema dataset.Schema) {
		for _, name := range names {
			schema.Columns = append(schema.Columns, dataset.Column{Name: name})
		}
		return schema
	}
	data, err := dataset.NewSparse([]int{0, 3, 4}, []int32{0, 1, 2, 1}, []float64{1, 2, 3, 4}, 3, dataset.Description{Schema: named("a", "b", "c")})
	if err == nil {
		data, err = data.Match(named("c", "a"))
	}
	if err == nil {
		err = checkSparse(data, [][]float64{{3, 1}, {0, 0}})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestSparseRowsComeBackFromFilesAndRanks(t *testing.T) {
	const rows, width = 900, 40
	starts := []int{0}
	var indices []int32
	var values []float64
	var full [][]float64
	for i := range rows {
		full = append(full, make([]float64, width))
		for j := i % 5; j < width && i%7 != 0; j += 9 {
			full[i][j] = float64(i) + 0.1
			indices = append(indices, int32(j))
			values = append(values, full[i][j])
		}
		starts = append(starts, len(values))
	}
	data, err := dataset.NewSparse(starts, indices, values, width, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	for _, placing := range collectivetest.Placings {
		err := placing.Run(t.Context(), data, func(ctx context.Context, large *dataset.Large) error {
			density, err := large.Density(ctx)
			if want := float64(len(values)) / rows / width; err != nil || density != want {
				return fmt.Errorf("the density is %g, not %g: %w", density, want, err)
			}
			fetched, err := large.Fetch(ctx, []int{899, 7, 450})
			if err != nil {
				return err
			}
			return checkSparse(fetched, [][]float64{full[899], full[7], full[450]})
		})
		if err != nil {
			t.Errorf("%+v: %v", placing, err)
		}
	}
}

func TestFaultySparseRowsAreRefused(t *testing.T) {
	for _, c := range []struct {
		starts  []int
		indices []int32
		values  []float64
		want    string
	}{
		{[]int{0}, nil, nil, "no rows"},
		{[]int{0, 1}, []int32{0, 1}, []float64{1}, "1 values but 2 indices"},
		{[]int{0, 2, 1}, []int32{0}, []float64{1}, "must rise from 0 to 1"},
		{[]int{0, 1}, []int32{3}, []float64{1}, "row 0 has the index 3"},
		{[]int{0, 1}, []int32{-1}, []float64{1}, "row 0 has the index -1"},
		{[]int{0, 0, 1}, []int32{2}, []float64{math.NaN()}, `"x3"`},
		{[]int{0, 1}, []int32{2}, []float64{math.Inf(1)}, "past the limit"},
	} {
		_, err := dataset.NewSparse(c.starts, c.indices, c.values, 3, dataset.Description{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
