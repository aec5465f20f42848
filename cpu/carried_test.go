package cpu

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

var carryingWidths = map[searchKind][2]int{byLineup: {1, 40}, byWholeGroups: {1, 40}, byProjectedGroups: {65, 100}}

// nudge moves some prototypes a share of the way to a row, or away from it. Such
// a move changes that row's distance by all that a bound allows for.
func (p problem) nudge(t rapid.TB, r *rand.Rand, s *mapSession, share float32) {
	for range 1 + r.IntN(p.spec.Units) {
		prototype, step := p.prototype(r.IntN(p.spec.Units)), share*float32(1-2*r.IntN(2))
		for j, value := range p.row(r.IntN(p.spec.Rows)) {
			prototype[j] += step * (value - prototype[j])
		}
	}
	if err := s.SetPrototypes(p.prototypes); err != nil {
		t.Fatal(err)
	}
}

// checkSums runs an Accumulate, and compares it with a fresh session's.
func (p problem) checkSums(t rapid.TB, s *mapSession) {
	fresh := p.open(t, &Backend{threads: 1, kernels: s.kernels, forcedSearch: byProduct})
	var sums [2]backend.Sums
	for at, session := range []*mapSession{s, fresh} {
		if _, err := session.Accumulate(context.Background(), backend.AllUnits); err != nil {
			t.Fatal(err)
		}
		sums[at], _ = session.Sums()
	}
	for i, summed := range s.sums.winners {
		if winner := p.nearest(i, -1); summed != winner {
			t.Fatalf("row %d was summed in %d, want %d", i, summed, winner)
		}
	}
	if !reflect.DeepEqual(sums[0], sums[1]) {
		t.Fatal("the sums are not those of a fresh session")
	}
}

// checkAssign takes a batch of so many rows, or all of them for 0.
func (p problem) checkAssign(t rapid.TB, r *rand.Rand, s *mapSession, batch int) {
	found := backend.Search{Winners: make([]int32, max(batch, s.Rows)), Distances: make([]float64, max(batch, s.Rows))}
	for range batch {
		found.Rows = append(found.Rows, r.IntN(s.Rows))
	}
	if err := s.Assign(context.Background(), found); err != nil {
		t.Fatal(err)
	}
	rows := found.Rows
	for i := 0; batch == 0 && i < s.Rows; i++ {
		rows = append(rows, i)
	}
	for at, i := range rows {
		winner := p.nearest(i, -1)
		if found.Winners[at] != winner || found.Distances[at] != exact.Distance(p.row(i), p.prototype(int(winner))) {
			t.Fatalf("row %d was assigned to %d at %g, want %d", i, found.Winners[at], found.Distances[at], winner)
		}
	}
}

func TestCarriedBoundsNeverHideAWinner(t *testing.T) {
	for kind, widths := range carryingWidths {
		t.Run(searchNames[kind], rapid.MakeCheck(func(t *rapid.T) {
			r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			p := newProblem(r, rapid.IntRange(1, 300).Draw(t, "rows"), rapid.IntRange(widths[0], widths[1]).Draw(t, "columns"), rapid.IntRange(2, 30).Draw(t, "units"),
				rapid.SampledFrom([]int{1, 2, 80}).Draw(t, "rank"), rapid.SampledFrom([]float64{1, 1e-11, 1e9}).Draw(t, "spread"),
				rapid.SampledFrom([]float64{0, 0, 30}).Draw(t, "offset"), rapid.Bool().Draw(t, "bytes"))
			if rapid.Bool().Draw(t, "spoilt") {
				p.spoil(t, r)
			}
			p.spec.FixedPoint = exact.NewFixedPoint(p.spec.Rows, p.largest(), make([]float64, p.spec.Columns))
			kernels := simd.Available()[rapid.IntRange(0, len(simd.Available())-1).Draw(t, "kernels")]
			s := p.open(t, &Backend{threads: 2, kernels: kernels, forcedSearch: kind})
			p.checkSums(t, s)
			for range 6 {
				p.nudge(t, r, s, rapid.SampledFrom([]float32{0, 1e-6, 1e-3, 0.02, 0.1, 1}).Draw(t, "share"))
				if batch := rapid.SampledFrom([]int{-1, 0, 5, 150}).Draw(t, "batch"); batch >= 0 {
					p.checkAssign(t, r, s, batch)
				}
				p.checkSums(t, s)
			}
		}))
	}
}

func (p problem) largest() []float64 {
	largest := make([]float64, p.spec.Columns)
	for at, value := range p.values {
		largest[at%len(largest)] = max(largest[at%len(largest)], float64(value), -float64(value))
	}
	return largest
}

// failingSource fails once, halfway through the rows, after it is armed.
type failingSource struct {
	backend.Resident
	armed bool
}

var errUnreadable = errors.New("unreadable")

func (f *failingSource) Chunk(first int) (backend.Chunk, error) {
	if f.armed && first >= f.All.Rows/2 {
		f.armed = false
		return backend.Chunk{}, errUnreadable
	}
	return f.Resident.Chunk(first)
}

func TestAPassThatFailsHalfwayLeavesNoStaleBounds(t *testing.T) {
	for kind, widths := range carryingWidths {
		r := rand.New(rand.NewPCG(1, 2))
		p := newProblem(r, 400, widths[1], 20, 2, 1, 0, false)
		source := &failingSource{Resident: backend.Resident{All: p.spec.Source.(backend.Resident).All, ChunkRows: 100}}
		p.spec.Source = source
		s := p.open(t, &Backend{threads: 2, kernels: simd.Best(), forcedSearch: kind})
		p.checkSums(t, s)
		p.nudge(t, r, s, 1)
		source.armed = true
		if err := s.Assign(t.Context(), backend.Search{Winners: make([]int32, s.Rows)}); !errors.Is(err, errUnreadable) {
			t.Fatalf("%s: got %v", searchNames[kind], err)
		}
		p.checkAssign(t, r, s, 0)
	}
}

func TestASettledMapReadsFewRows(t *testing.T) {
	for kind, widths := range carryingWidths {
		r := rand.New(rand.NewPCG(1, 2))
		p := newProblem(r, 2000, widths[1], 20, 3, 1, 0, false)
		s := p.open(t, &Backend{threads: 2, kernels: simd.Best(), forcedSearch: kind})
		p.checkSums(t, s)
		p.nudge(t, r, s, 1e-4)
		// A row that is read now gets another winner, unless it had the one nearest the origin.
		clear(p.values)
		if search := s.searches.whole; search != nil {
			clear(search.kept.values)
		}
		if moved, err := s.Accumulate(t.Context(), backend.AllUnits); err != nil || moved > s.Rows/20 {
			t.Errorf("%s: %d rows moved, %v", searchNames[kind], moved, err)
		}
	}
}

func TestCachesKeepWithinTheirMemory(t *testing.T) {
	const rows, columns, units = 500, 64, 80
	sketches, bounds := rows*sketchBytes(columns), rows*groupBytes(units)
	for room, want := range map[int][2]bool{sketches - 1: {}, sketches + bounds - 1: {true, false}, sketches + bounds: {true, true}} {
		p := newProblem(rand.New(rand.NewPCG(1, 2)), rows, columns, units, 5, 1, 0, false)
		p.spec.CacheMemory = int64(room)
		s := p.open(t, &Backend{threads: 2, kernels: simd.Best(), forcedSearch: byWholeGroups})
		p.checkSums(t, s)
		if got := [2]bool{s.searches.whole.kept.norms != nil, s.searches.whole.grouped != nil}; got != want {
			t.Errorf("in %d bytes, sketches and bounds were kept: %v", room, got)
		}
	}
}
