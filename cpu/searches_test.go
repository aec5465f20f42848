package cpu

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/backend/backendtest"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

var searchNames = map[searchKind]string{
	byProduct: "product", byWholeSketch: "whole sketch", byProjectedSketch: "projected sketch", byBoxes: "boxes",
	byLineup: "lineup", byWholeGroups: "whole sketch in groups", byProjectedGroups: "projected sketch in groups",
}

func TestEverySearchConforms(t *testing.T) {
	for kind, name := range searchNames {
		t.Run(name, func(t *testing.T) { backendtest.Run(t, &Backend{threads: 2, kernels: simd.Best(), forcedSearch: kind}) })
	}
}

// problem is rows that lie near a few directions, and prototypes near the rows.
type problem struct {
	spec               backend.MapSpec
	values, prototypes []float32
}

func newProblem(r *rand.Rand, rows, columns, units, rank int, spread, offset float64, asBytes bool) problem {
	p := problem{spec: backend.MapSpec{Rows: rows, Columns: columns, Units: units, Groups: 1}}
	directions := make([]float64, rank*columns)
	for i := range directions {
		directions[i] = r.NormFloat64()
	}
	all := backend.Chunk{Rows: rows}
	for range rows {
		row := make([]float64, columns)
		for direction := range slices.Chunk(directions, columns) {
			simd.Best().AddScaled(row, r.NormFloat64()/math.Sqrt(float64(rank)), direction)
		}
		for _, value := range row {
			value += 0.05 * r.NormFloat64()
			if asBytes {
				all.Bytes = append(all.Bytes, uint8(max(0, min(255, 128+100*value))))
				p.values = append(p.values, float32(all.Bytes[len(all.Bytes)-1])-100)
			} else {
				p.values = append(p.values, float32(spread*(offset+value)))
			}
		}
	}
	if asBytes {
		p.spec.ByteOffsets = slices.Repeat([]float32{100}, columns)
	} else {
		all.Floats = p.values
	}
	for range units {
		a := p.row(r.IntN(rows))
		b := p.row(r.IntN(rows))
		share := r.Float32() / 2
		for j := range a {
			p.prototypes = append(p.prototypes, a[j]+share*(b[j]-a[j]))
		}
	}
	p.spec.Source = backend.Resident{All: all}
	p.spec.FixedPoint = exact.NewFixedPoint(rows, slices.Repeat([]float64{math.MaxFloat32}, columns), make([]float64, columns))
	return p
}

func (p problem) row(i int) []float32 { return p.values[i*p.spec.Columns:][:p.spec.Columns] }

func (p problem) prototype(unit int) []float32 {
	return p.prototypes[unit*p.spec.Columns:][:p.spec.Columns]
}

// nearest is the float64 search among all units but one.
func (p problem) nearest(i int, except int32) (winner int32) {
	least := math.Inf(1)
	for unit := range int32(p.spec.Units) {
		if distance := exact.Distance(p.row(i), p.prototype(int(unit))); unit != except && distance < least {
			winner, least = unit, distance
		}
	}
	return winner
}

func (p problem) open(t rapid.TB, device *Backend) *mapSession {
	session, err := device.OpenMap(context.Background(), p.spec)
	if err == nil {
		err = session.SetPrototypes(p.prototypes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return session.(*mapSession)
}

func (p problem) check(t rapid.TB, s *mapSession) {
	found := backend.Search{Winners: make([]int32, s.Rows), RunnersUp: make([]int32, s.Rows)}
	if _, err := s.Accumulate(context.Background(), backend.AllUnits); err != nil {
		t.Fatal(err)
	}
	if err := s.Assign(context.Background(), found); err != nil {
		t.Fatal(err)
	}
	for i, summed := range s.sums.winners {
		winner := p.nearest(i, -1)
		if second := p.nearest(i, winner); summed != winner || found.Winners[i] != winner || found.RunnersUp[i] != second {
			t.Fatalf("row %d: summed in %d, assigned to %d then %d; want %d then %d", i, summed, found.Winners[i], found.RunnersUp[i], winner, second)
		}
	}
}

// spoil makes some prototypes nearly tie, or puts a value far out.
func (p problem) spoil(t *rapid.T, r *rand.Rand) {
	gap := rapid.SampledFrom([]float64{0, 1e-7, 1e-5, 1e-4, 1e-3}).Draw(t, "gap")
	for range p.spec.Units / 2 {
		twin, original := p.prototype(r.IntN(p.spec.Units)), p.prototype(r.IntN(p.spec.Units))
		for j, value := range original {
			twin[j] = value * float32(1+gap*r.NormFloat64())
		}
	}
	far := rapid.SampledFrom([]float32{1, 1, -3, 40, 1e6, 1e20}).Draw(t, "outlier")
	for _, vector := range [][]float32{p.prototype(r.IntN(p.spec.Units)), p.row(r.IntN(p.spec.Rows))} {
		for j, value := range vector {
			vector[j] = max(-1e37, min(1e37, value*far))
		}
		if p.spec.ByteOffsets != nil {
			break
		}
	}
}

func TestEverySearchFindsTheFloat64Winner(t *testing.T) {
	for name, shape := range map[string]struct {
		kind                                 searchKind
		leastColumns, mostColumns, mostUnits int
	}{
		"product": {byProduct, 1, 90, 70}, "boxes": {byBoxes, 1, 6, 70},
		"lineup": {byLineup, 1, 90, 70}, "lineup of a few wide units": {byLineup, 768, 800, 3},
		"whole sketch": {byWholeSketch, 1, 90, 70}, "projected sketch": {byProjectedSketch, 65, 150, 70},
		"whole groups": {byWholeGroups, 1, 90, 70}, "projected groups": {byProjectedGroups, 65, 150, 70},
	} {
		kind := shape.kind
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			r, rows := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 90).Draw(t, "rows")
			if kind == byBoxes {
				rows *= 12
			}
			p := newProblem(r, rows, rapid.IntRange(shape.leastColumns, shape.mostColumns).Draw(t, "columns"), rapid.IntRange(2, shape.mostUnits).Draw(t, "units"),
				rapid.SampledFrom([]int{1, 5, 80}).Draw(t, "rank"), rapid.SampledFrom([]float64{1, 1, 1e-11, 1e9, 1e-25}).Draw(t, "spread"),
				rapid.SampledFrom([]float64{0, 0, 30, 1e5}).Draw(t, "offset"), rapid.Bool().Draw(t, "bytes"))
			p.spoil(t, r)
			kernels := simd.Available()[rapid.IntRange(0, len(simd.Available())-1).Draw(t, "kernels")]
			s := p.open(t, &Backend{threads: 2, kernels: kernels, forcedSearch: kind})
			p.check(t, s)
			// The second pass starts from what the first kept.
			slices.Reverse(p.prototypes[:len(p.prototypes)/3])
			if err := s.SetPrototypes(p.prototypes); err != nil {
				t.Fatal(err)
			}
			p.check(t, s)
		}))
	}
}

func TestABoxWithTooManyCandidatesSearchesEveryUnit(t *testing.T) {
	p := newProblem(rand.New(rand.NewPCG(1, 2)), 300, 3, 3000, 3, 1, 0, false)
	// Twins cannot rule each other out.
	for at := range p.prototypes {
		p.prototypes[at] = p.prototypes[at%6]
	}
	p.check(t, p.open(t, &Backend{threads: 2, kernels: simd.Best(), forcedSearch: byBoxes}))
}

func TestTheSearchFollowsTheData(t *testing.T) {
	kernels, err := simd.Named("avx2")
	if err != nil {
		t.Skip("the costs here are those of AVX2")
	}
	for _, c := range []struct {
		rows, columns, units, rank int
		offset                     float64
		want                       string
	}{
		{200000, 3, 1000, 3, 0, "boxes"},
		{600, 20, 8, 20, 0, "lineup"},
		{6000, 60, 2000, 60, 0, "sketch of 64"},
		{6000, 128, 300, 128, 0, "groups of 128"},
		{6000, 300, 300, 10, 0, "groups of 64"},
		// All sketches are alike, so they rule nothing out.
		{6000, 128, 300, 128, 1e4, "lineup"},
		{100, 128, 300, 128, 0, "lineup"},
	} {
		p := newProblem(rand.New(rand.NewPCG(1, 2)), c.rows, c.columns, c.units, c.rank, 1, c.offset, false)
		chosen, err := p.open(t, &Backend{threads: 2, kernels: kernels}).choose(t.Context(), pass{keeps: true}, c.rows)
		got := "product"
		switch chosen := chosen.(type) {
		case *boxSearch:
			got = "boxes"
		case *lineupSearch:
			got = "lineup"
		case *groupSearch:
			got = fmt.Sprint("groups of ", chosen.width)
		case *sketchSearch:
			got = fmt.Sprint("sketch of ", chosen.width)
		}
		if err != nil || got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
