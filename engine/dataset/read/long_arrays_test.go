package read_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fileout"
)

// An array of many megabytes is read by several goroutines, each at its own offset.
func TestALongArrayIsReadWholeOrInParts(t *testing.T) {
	const rows, columns = 70_001, 51
	values := make([]float32, rows*columns)
	for at := range values {
		values[at] = float32(at%9973) + 0.5
	}
	saved := func() string {
		var file strings.Builder
		if err := fileout.NPY(&file, values, rows, columns); err != nil {
			t.Fatal(err)
		}
		return save(t, t.TempDir(), "long.npy", file.String())
	}
	source, err := read.NewSource([]string{saved()}, read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, partBytes := range []int{0, 12 << 20} {
		var got []float32
		for part, err := range source.Parts(partBytes) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, part.Floats()...)
		}
		if !slices.Equal(got, values) {
			t.Errorf("in parts of %d bytes, the values are not those that were saved", partBytes)
		}
	}
	values[len(values)-1] = float32(math.NaN())
	if _, err := read.File(saved(), read.Options{Missing: dataset.MissingRefuse}); err == nil || !strings.Contains(err.Error(), "row 70000, column 51") {
		t.Errorf("a NaN in the last cell gave %v", err)
	}
}
