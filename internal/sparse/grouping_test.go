package sparse

import (
	"reflect"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

func TestBatchesAreGroupedByVertexInRowOrder(t *testing.T) {
	got := Transpose(backend.SimplicialSpec{
		Coordinates: backend.Coordinates{
			Starts:   []int{0, 2, 2, 4, 5},
			Vertices: []int32{3, 1, 1, 0, 3},
			Values:   []float64{0.25, 0.75, 0.5, 0.125, 1},
		},
		Vertices: 5, BatchStarts: []int{0, 3, 3, 4},
	})
	want := &ByVertex{
		BatchStarts:  []int{0, 3, 3, 4},
		Vertices:     []int32{0, 1, 3, 3},
		Masses:       []float64{0.125, 1.25, 0.25, 1},
		Starts:       []int{0, 1, 3, 4, 5},
		Rows:         []int32{2, 0, 2, 0, 0},
		Values:       []float64{0.125, 0.75, 0.5, 0.25, 1},
		LargestBatch: 3,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
