package stm_test

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/simd"
)

// wantPlaced asks for rows singly and together, with every set of kernels.
func wantPlaced(t *testing.T, model *stm.Model, rows []float64, units []int, distances []float64) {
	t.Helper()
	for _, kernels := range simd.Available() {
		for i, got := range must(model.Predict(t.Context(), column(rows...), must(cpu.New(cpu.Options{Kernels: kernels.Name})))) {
			if got.Unit != units[i] || !(math.Abs(got.Distance-distances[i]) <= 1e-5*distances[i]) || got != must(model.PredictRow(rows[i:i+1])) {
				t.Fatalf("%s, row %d of %d: got %+v, want unit %d at %g", kernels.Name, i, len(rows), got, units[i], distances[i])
			}
		}
	}
}

func TestALargeOffsetDoesNotCancel(t *testing.T) {
	// The zeros hold the median at 0, so that centring cannot hide the offset.
	for _, centres := range [][]float64{{100000, 100001}, {100000, 100001, 0, 0, 0}} {
		model := mapWith(t, stm.Rect(1, len(centres)), column(centres...))
		for _, times := range []int{1, 19, 20, 1024} {
			wantPlaced(t, model, slices.Repeat([]float64{100000.75, 100000.25}, times), slices.Repeat([]int{1, 0}, times), slices.Repeat([]float64{0.25}, 2*times))
		}
	}
}

func TestAHugeValueLeavesSmallSumsAlone(t *testing.T) {
	data := column(-5.25, -5, -4.75, 4.75, 5, 5.25, 1e30)
	centres := flat(fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: column(-5, 5, 1e30), Preparation: unscaled}))
	wantEqual(t, "small centres", centres[:2], -5, 5)
	wantNear(t, "huge centre", centres[2:], 1e23, 1e30)
}

func TestTheSearchSurvivesExtremeSizes(t *testing.T) {
	for _, size := range []float64{1e20, 1e-30, 1e90, 1e-90} {
		model := mapWith(t, stm.Rect(1, 3), column(size, 2*size, 3*size))
		wantPlaced(t, model, []float64{2.6 * size, 1.4 * size, 1.6 * size}, []int{2, 0, 1}, slices.Repeat([]float64{0.4 * size}, 3))
	}
}

func TestTiesGoToTheLowestUnit(t *testing.T) {
	model := mapWith(t, stm.Rect(30, 30), column(slices.Repeat([]float64{3}, 900)...))
	wantPlaced(t, model, []float64{3, 7, -1}, []int{0, 0, 0}, []float64{0, 4, 4})
}

func TestTimestampsKeepTheirDigits(t *testing.T) {
	const now = 1.7e12
	model := fit(t, column(now, now+1, now+10, now+11), stm.Config{Kind: stm.KMeans, Prototypes: column(now, now+10), Preparation: unscaled})
	wantEqual(t, "centres", flat(model), now+0.5, now+10.5)
}

func TestNoTableOfRowsByUnitsIsHeld(t *testing.T) {
	const rows, units = 20_000, 2500
	data := blobTable(rows, 3)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	scoresOf(t, fit(t, data, stm.Config{Kind: stm.SOM, Grid: stm.Rect(50, 50), Epochs: 1, Backend: must(cpu.New(cpu.Options{Threads: 2}))}), data)
	runtime.ReadMemStats(&after)
	wantBetween(t, "bytes allocated for each row and unit", 0, float64(after.TotalAlloc-before.TotalAlloc)/rows/units, 0.5)
}

func TestGoroutinesShareAModel(t *testing.T) {
	model := mapWith(t, stm.Rect(1, 2), column(0, 10))
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			for range 100 {
				units := append(winnersOf(t, model, column(1, 9)), must(model.PredictRow([]float64{9})).Unit)
				runtime.Gosched()
				if !slices.Equal(units, []int{0, 1, 1}) {
					t.Errorf("got units %v", units)
				}
			}
		})
	}
	all.Wait()
}
