package dataset_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

func TestColumnsLieAtTheirPixels(t *testing.T) {
	for _, c := range []struct {
		shape                 []int
		columns, column, y, x int
	}{
		{[]int{2, 5}, 10, 7, 1, 2},
		{[]int{6, 5, 3}, 90, 37, 2, 2},
		{[]int{3, 6, 5}, 90, 37, 1, 2},
	} {
		layout, ok := dataset.Schema{ImageShape: c.shape, Columns: make([]dataset.Column, c.columns)}.ImageLayout()
		if y, x := layout.Pixel(c.column); !ok || y != c.y || x != c.x {
			t.Errorf("column %d of %v is at %d, %d; want %d, %d", c.column, c.shape, y, x, c.y, c.x)
		}
	}
	if _, ok := (dataset.Schema{}).ImageLayout(); ok {
		t.Error("a table has an image layout")
	}
}
