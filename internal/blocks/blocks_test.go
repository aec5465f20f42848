package blocks_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/blocks"
)

func TestOnlyRowsThatSwellAreCut(t *testing.T) {
	const columns = 3000
	data, err := dataset.New(make([]uint8, 400*columns), columns, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	for values, want := range map[int][]int{
		columns: {0},
		1 << 13: {0, 128, 256, 384},
		1 << 20: {0, 64, 128, 192, 256, 320, 384},
	} {
		var starts []int
		rows := 0
		for block, err := range blocks.Cut(data.Large().Parts(), values) {
			if err != nil {
				t.Fatal(err)
			}
			starts = append(starts, block.Position(0))
			rows += block.Len()
		}
		if !slices.Equal(starts, want) || rows != data.Len() {
			t.Errorf("at %d values a row, %d rows start at %v, want %v", values, rows, starts, want)
		}
	}
}
