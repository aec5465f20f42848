package rows

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

func TestAReservoirIsAnEvenSampleWhateverTheParts(t *testing.T) {
	const count, size = 4000, 400
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	data, err := dataset.New(values, 1, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	sample := func(partRows int) (kept []float32) {
		reservoir := Reservoir{Size: size}
		for part := range data.Blocks(partRows) {
			table := &Table{columns: 1}
			table.chunk.Floats = part.Floats()
			reservoir.Add(part, table, NewSearch(part.Len()), make([]bool, part.Len()))
		}
		for _, row := range reservoir.Rows {
			kept = append(kept, row.Point...)
		}
		return kept
	}
	whole := sample(count)
	if len(whole) != size || !slices.Equal(whole, sample(37)) {
		t.Fatalf("kept %d rows, or other rows from small parts", len(whole))
	}
	// The count in the first half has a deviation of about 10.
	early := len(slices.DeleteFunc(whole, func(value float32) bool { return value >= count/2 }))
	if math.Abs(float64(early-size/2)) > 35 {
		t.Errorf("%d of the %d rows are from the first half", early, size)
	}
}
