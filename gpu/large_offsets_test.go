//go:build gpu && cgo && release

package gpu_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

const largeRows, largeColumns = 2_800_000, 784

// zerosThenOnes is all zeros but for its last row.
type zerosThenOnes struct{ zeros []uint8 }

func (s zerosThenOnes) Chunk(first int) (backend.Chunk, error) {
	if first == largeRows-1 {
		return backend.Chunk{Rows: 1, Bytes: slices.Repeat([]uint8{1}, largeColumns)}, nil
	}
	rows := min(len(s.zeros)/largeColumns, largeRows-1-first)
	return backend.Chunk{Rows: rows, Bytes: s.zeros[:rows*largeColumns]}, nil
}

// The rows take 2.2 GB, and their offsets pass 2^31 within row 2,739,137.
func TestOffsetsPastTwoToThe31(t *testing.T) {
	for _, search := range gpu.Searches()[:2] {
		t.Run(search, func(t *testing.T) { checkLargeOffsets(t, openWith(t, gpu.Options{Search: search})) })
	}
}

func checkLargeOffsets(t *testing.T, card *gpu.Backend) {
	ones := slices.Repeat([]float32{1}, largeColumns)
	session := openMap(t, card, backend.MapSpec{
		Source: zerosThenOnes{make([]uint8, 10_000*largeColumns)},
		Rows:   largeRows, Columns: largeColumns, Units: 2, Groups: 1,
		ByteOffsets: make([]float32, largeColumns),
	}, append(make([]float32, largeColumns), ones...)...)
	search := backend.Search{
		Rows:    []int{0, 2_739_137, 2_739_138, largeRows - 2, largeRows - 1},
		Winners: make([]int32, 5), Distances: make([]float64, 5),
	}
	must(t, session.Assign(t.Context(), search))
	if !slices.Equal(search.Winners, []int32{0, 0, 0, 0, 1}) || !slices.Equal(search.Distances, make([]float64, 5)) {
		t.Errorf("got %v at %v, want only the last row on unit 1, and no distance", search.Winners, search.Distances)
	}
}
