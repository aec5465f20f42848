//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/simd"
)

// These are large enough for the searches that small tables never take.
func TestMapsOfRealDataAreTheSameBytes(t *testing.T) {
	for name, c := range map[string]struct {
		data   *dataset.Dataset
		config stm.Config
	}{
		"letter": {mapTable(t, "letter.csv"), stm.Config{Kind: stm.KMeans, Units: 26}},
		"skin":   {mapTable(t, "skin.csv.gz"), stm.Config{Kind: stm.SOM, Grid: stm.Rect(20, 20), Epochs: 3}},
		"mnist":  {mapMNIST(t, "t10k"), stm.Config{Grid: stm.Rect(15, 15), Epochs: 5}},
	} {
		checksum := func(options cpu.Options, chunkRows int) string {
			device, err := cpu.New(options)
			if err != nil {
				t.Fatal(err)
			}
			c.config.Backend = enginetest.Chunked{Backend: device, Rows: chunkRows}
			model, err := stm.Fit(t.Context(), c.data, c.config)
			if err != nil {
				t.Fatal(err)
			}
			return model.Checksum()
		}
		want := checksum(cpu.Options{Threads: 1}, 0)
		same := func(options cpu.Options, chunkRows int) {
			if checksum(options, chunkRows) != want {
				t.Errorf("%s: %+v with chunks of %d gives another file", name, options, chunkRows)
			}
		}
		for _, kernels := range simd.Available() {
			same(cpu.Options{Threads: 2, Kernels: kernels.Name}, 0)
		}
		same(cpu.Options{Threads: 3}, 7)
		same(cpu.Options{Threads: 1}, 1)
	}
}
