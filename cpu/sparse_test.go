package cpu_test

import (
	"context"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// drawSparse returns the same rows twice. Their values are small whole numbers, so that
// both definitions of the distance are exact, and ties are common.
func drawSparse(t *rapid.T, spec backend.MapSpec) (dense, sparse backend.Chunk) {
	dense = backend.Chunk{Rows: spec.Rows, Floats: make([]float32, spec.Rows*spec.Columns)}
	rows := backend.SparseRows{}.Emptied()
	random := exact.NewRandom(rapid.Uint64().Draw(t, "seed"), "rows")
	for i := range spec.Rows {
		var indices []int32
		var values []float32
		for _, j := range random.Fork(i).Choose(spec.Columns, min(spec.Columns, i%5)) {
			value := float32(random.Fork(i).Hash(j)%7) - 3
			dense.Floats[i*spec.Columns+j] = value
			indices = append(indices, int32(j))
			values = append(values, value)
		}
		rows.Append(indices, values)
		dense.Groups = append(dense.Groups, int32(i%spec.Groups))
		if spec.Weighted {
			dense.Weights = append(dense.Weights, int32(1+i%3))
		}
	}
	return dense, backend.Chunk{Rows: spec.Rows, Sparse: rows, Groups: dense.Groups, Weights: dense.Weights}
}

// epochResult is all that a session says in an epoch.
type epochResult struct {
	Search     backend.Search
	Moved      int
	Sums       backend.Sums
	Step       backend.Step
	Prototypes []float32
}

func runEpoch(t *rapid.T, session backend.MapSession, start []float32, search backend.Search, rows int, operator backend.Operator) (r epochResult) {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := context.Background()
	r.Search = backend.Search{Rows: search.Rows, Scope: search.Scope, Winners: make([]int32, rows), RunnersUp: make([]int32, rows), Distances: make([]float64, rows)}
	r.Prototypes = make([]float32, len(start))
	check(session.SetPrototypes(start))
	check(session.Assign(ctx, r.Search))
	var err error
	r.Moved, err = session.Accumulate(ctx, search.Scope)
	check(err)
	r.Sums, err = session.Sums()
	check(err)
	r.Step, err = session.Update(ctx, operator)
	check(err)
	check(session.Prototypes(r.Prototypes))
	return r
}

func TestSparseRowsGiveTheResultsOfDenseOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := backend.MapSpec{
			Rows: rapid.IntRange(1, 150).Draw(t, "rows"), Columns: rapid.SampledFrom([]int{1, 9, 70, 300}).Draw(t, "columns"),
			Units: rapid.IntRange(1, 75).Draw(t, "units"), Groups: rapid.SampledFrom([]int{1, 3, 90}).Draw(t, "groups"),
			Weighted: rapid.Bool().Draw(t, "weighted"), HostMemory: rapid.SampledFrom([]int64{0, 1 << 20}).Draw(t, "memory"),
		}
		// With two limbs, the scale is so coarse that both hold a part of a value.
		spec.FixedPoint = backend.FixedPoint{Limbs: rapid.IntRange(1, 2).Draw(t, "limbs"), Bits: 20}
		for range spec.Columns {
			spec.FixedPoint.Scales = append(spec.FixedPoint.Scales, map[int]float64{1: 64, 2: 0.25}[spec.FixedPoint.Limbs])
		}
		operator := backend.Operator{Axes: [][]float64{nil}}
		for unit := range spec.Units {
			spec.UnitGroups = append(spec.UnitGroups, int32(unit%min(2, spec.Groups)))
			operator.Axes[0] = append(operator.Axes[0], 1/float64(1+unit*unit))
		}
		denseRows, sparseRows := drawSparse(t, spec)
		spec.Source = backend.Resident{All: denseRows}
		dense, err := cpu.Default().OpenMap(context.Background(), spec)
		if err != nil {
			t.Fatal(err)
		}
		device, err := cpu.New(cpu.Options{Threads: rapid.IntRange(1, 3).Draw(t, "threads"), Kernels: rapid.SampledFrom(simd.Available()).Draw(t, "kernels").Name})
		if err != nil {
			t.Fatal(err)
		}
		spec.Sparse = true
		spec.Source = backend.Resident{All: sparseRows, ChunkRows: rapid.IntRange(0, 100).Draw(t, "chunk")}
		sparse, err := device.OpenMap(context.Background(), spec)
		if err != nil {
			t.Fatal(err)
		}
		for epoch := range 3 {
			start := make([]float32, spec.Units*spec.Columns)
			for at := range start {
				start[at] = float32(exact.Random(epoch).Hash(at)%5) - 2
			}
			search := backend.Search{Scope: backend.Scope(rapid.IntRange(0, 2).Draw(t, "scope"))}
			rows := spec.Rows
			if epoch == 1 {
				search.Rows = rapid.SliceOfN(rapid.IntRange(0, rows-1), 1, 9).Draw(t, "batch")
				rows = len(search.Rows)
			}
			want := runEpoch(t, dense, start, search, rows, operator)
			if got := runEpoch(t, sparse, start, search, rows, operator); !reflect.DeepEqual(got, want) {
				t.Fatalf("epoch %d gave\n%v\nand dense rows\n%v", epoch, got, want)
			}
		}
	})
}

func TestEveryKernelGivesTheReferenceSparseDistance(t *testing.T) {
	const units, columns = 43, 200
	random := exact.NewRandom(1, "sparse")
	prototypes := make([]float32, units*columns)
	for at := range prototypes {
		prototypes[at] = float32(random.Uniform(at) - 0.5)
	}
	indices, values := []int32{0, 7, 64, 130, 199}, []float32{0.1, -3e4, 7e-5, 0.3, 11}
	// The last prototype is the row itself.
	clear(prototypes[(units-1)*columns:])
	for k, j := range indices {
		prototypes[(units-1)*columns+int(j)] = values[k]
	}
	for _, kernels := range simd.Available() {
		panels := kernels.NewSparsePanels(units, columns)
		if err := panels.Fill(t.Context(), 2, prototypes); err != nil {
			t.Fatal(err)
		}
		var got []float64
		panels.Measure(backend.SparseRows{Starts: []int{0, 5}, Indices: indices, Values: values}, func(_, _ int, squared []float64) { got = append(got, squared...) })
		for unit := range units {
			w := prototypes[unit*columns:][:columns]
			want := exact.SparseDistance(exact.SquaredLength(values), exact.SquaredLength(w), exact.SparseProduct(indices, values, w))
			if got[unit] != want || (want == 0) != (unit == units-1) {
				t.Errorf("%s: unit %d is at %g, and by the reference at %g", kernels.Name, unit, got[unit], want)
			}
		}
	}
}
