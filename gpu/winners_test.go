//go:build gpu && cgo

package gpu_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

func wantWinners(t *testing.T, session backend.MapSession, rows []int, want ...int32) error {
	got := make([]int32, len(want))
	if err := session.Assign(t.Context(), backend.Search{Rows: rows, Winners: got}); err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("got winners %v, want %v", got, want)
	}
	return nil
}

func TestGoroutinesShareACard(t *testing.T) {
	card := openCard(t)
	var users sync.WaitGroup
	for range 16 {
		session := openMap(t, card, lineSpec(1, 9), 0, 10)
		users.Go(func() {
			for range 1000 {
				if err := wantWinners(t, session, nil, 0, 1); err != nil {
					t.Error(err)
					return
				}
				runtime.Gosched()
			}
		})
	}
	users.Wait()
}

// In float32, xx - 2xw + ww gives these rows 0 and ±1024.
func TestCancellationDecidesNoWinner(t *testing.T) {
	session := openMap(t, openCard(t), lineSpec(100000.75, 100000.25), 100000, 100001)
	for _, repeats := range []int{1, 19, 20, 1024} {
		search := backend.Search{
			Rows:    slices.Repeat([]int{0, 1}, repeats),
			Winners: make([]int32, 2*repeats), Distances: make([]float64, 2*repeats),
		}
		must(t, session.Assign(t.Context(), search))
		if !slices.Equal(search.Winners, slices.Repeat([]int32{1, 0}, repeats)) ||
			!slices.Equal(search.Distances, slices.Repeat([]float64{0.0625}, 2*repeats)) {
			t.Errorf("%d repeats: got %v at %v, want 1 and 0 at 0.0625", repeats, search.Winners, search.Distances)
		}
	}
}

// Values are a few float32 steps around a centre of any size, or far from it,
// so that the float32 scores tie, cancel, underflow and overflow.
func TestWinnersAreTheCPUsAtAnyScale(t *testing.T) {
	devices := []backend.Backend{cpu.Default(), openWith(t, gpu.Options{Search: "plain"}), openWith(t, gpu.Options{Search: "64x128"})}
	rapid.Check(t, func(r *rapid.T) {
		rows, columns := rapid.IntRange(1, 5).Draw(r, "rows"), rapid.IntRange(1, 20).Draw(r, "columns")
		units := rapid.IntRange(1, 70).Draw(r, "units")
		centre := math.Ldexp(1.1, rapid.IntRange(-140, 120).Draw(r, "exponent"))
		spread := math.Ldexp(centre, rapid.IntRange(-28, 0).Draw(r, "spread"))
		value := rapid.Map(rapid.IntRange(-20, 20), func(steps int) float32 { return float32(centre + float64(steps)*spread) })
		spec := backend.MapSpec{
			Source: backend.Resident{All: backend.Chunk{
				Rows:   rows,
				Floats: rapid.SliceOfN(value, rows*columns, rows*columns).Draw(r, "values"),
				Groups: rapid.SliceOfN(rapid.Int32Range(0, 2), rows, rows).Draw(r, "groups"),
			}},
			Rows: rows, Columns: columns, Units: units, Groups: 3,
			UnitGroups: rapid.SliceOfN(rapid.Int32Range(0, 2), units, units).Draw(r, "unit groups"),
		}
		prototypes := rapid.SliceOfN(value, units*columns, units*columns).Draw(r, "prototypes")
		scope := rapid.SampledFrom([]backend.Scope{backend.AllUnits, backend.OwnGroup, backend.OtherGroups}).Draw(r, "scope")
		var results []string
		for _, device := range devices {
			session := openMap(r, device, spec, prototypes...)
			alone := backend.Search{Scope: scope, Winners: make([]int32, rows)}
			full := backend.Search{Scope: scope, Winners: make([]int32, rows), RunnersUp: make([]int32, rows), Distances: make([]float64, rows)}
			must(r, session.Assign(r.Context(), alone))
			must(r, session.Assign(r.Context(), full))
			results = append(results, fmt.Sprint(alone, full))
		}
		if results[0] != results[1] || results[0] != results[2] {
			r.Fatalf("the CPU gives %s, the plain search %s, the screen %s", results[0], results[1], results[2])
		}
	})
}
