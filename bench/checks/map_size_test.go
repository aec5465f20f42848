//go:build release

package checks

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapPeakUnder runs the test again in a process of its own, does the work
// there, and checks the most memory that was ever resident.
func mapPeakUnder(t *testing.T, megabytes float64, work func()) {
	t.Helper()
	const alone = "TOPOLEARN_ALONE"
	if _, err := os.Stat("/proc/self/status"); err != nil {
		t.Skip("peak memory is read from Linux's /proc")
	}
	if os.Getenv(alone) == "" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), alone+"=1")
		output, err := again.CombinedOutput()
		t.Logf("%s", output)
		if err != nil {
			t.Fatal(err)
		}
		return
	}
	work()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	if _, err := fmt.Sscan(peak, &kibibytes); err != nil {
		t.Fatal(err)
	}
	mapWithin(t, "peak megabytes", 1, kibibytes*1024/1e6, megabytes)
}

func mapUniformRows(tb testing.TB, rows, columns int) *dataset.Dataset {
	tb.Helper()
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, rows*columns)
	for at := range values {
		values[at] = random.Float64()
	}
	data, err := dataset.New(values, columns, dataset.Description{})
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestMapsOfMNISTFitInLittleMemory(t *testing.T) {
	publicFile(t, "mnist")
	mapPeakUnder(t, 400, func() {
		data := mapMNIST(t, "train")
		mapScores(t, data, data, stm.Config{Grid: stm.Rect(10, 10)})
		mapScores(t, data, data, stm.Config{Grid: stm.Rect(30, 30)})
	})
}

func TestMapOfAMillionRowsFitsInLittleMemory(t *testing.T) {
	mapPeakUnder(t, 200, func() {
		data := mapUniformRows(t, 1_000_000, 3)
		_, scores := mapScores(t, data, data, stm.Config{Grid: stm.Rect(100, 100)})
		mapWithin(t, "quantization error", 0, scores.QuantizationError, 0.15)
	})
}

// The rows are 2.2 GB of bytes, nearly all zeros that are never written.
func TestMapIndexesPast32Bits(t *testing.T) {
	const rows, columns = 2_800_000, 784
	values := make([]uint8, rows*columns)
	copy(values[(rows-1)*columns:], slices.Repeat([]uint8{1}, columns))
	data, err := dataset.New(values, columns, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	start, err := data.Subset([]int{0, rows - 1})
	if err != nil {
		t.Fatal(err)
	}
	model, scores := mapScores(t, data, data, stm.Config{Kind: stm.KMeans, Prototypes: start, Preparation: dataset.Preparation{Scale: dataset.ScaleNone}})
	mapWithin(t, "rows of the second centre", 1, float64(model.Units()[1].Hits), 1)
	mapWithin(t, "inertia", 0, scores.Inertia, 0)
}

// BenchmarkMapOfTenTimesTheRows reports how many times longer they take: at most 12.
func BenchmarkMapOfTenTimesTheRows(b *testing.B) {
	sizes := []*dataset.Dataset{mapUniformRows(b, 50_000, 32), mapUniformRows(b, 500_000, 32)}
	var spent [2]time.Duration
	for b.Loop() {
		for k, data := range sizes {
			began := time.Now()
			if model, err := stm.Fit(b.Context(), data, stm.Config{Grid: stm.Rect(10, 10)}); err != nil || len(model.History().Errors) != 20 {
				b.Fatalf("did not train for 20 epochs: %v", err)
			}
			spent[k] += time.Since(began)
		}
	}
	times := spent[1].Seconds() / spent[0].Seconds()
	b.ReportMetric(times, "times")
	if !(times <= 12) {
		b.Errorf("ten times the rows took %.1f times as long", times)
	}
}
