package backendtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

type neighbourCase struct {
	name                           string
	points, columns, queries, most int
	// shape turns a number within ±1 into a value of point i. nil keeps it.
	shape func(i int, uniform float64) float64
}

func neighbourCases() []neighbourCase {
	whole := func(uniform float64) float64 { return math.Round(2*uniform) / 4 }
	return []neighbourCase{
		{name: "ragged", points: 331, columns: 50, queries: 140, most: 9},
		{name: "one of each", points: 1, columns: 1, queries: 8, most: 1},
		{name: "fewer points than are wanted", points: 5, columns: 3, queries: 12, most: 40},
		{name: "many points in one column", points: 2203, columns: 1, queries: 24, most: 40},
		{name: "wide", points: 150, columns: 133, queries: 12, most: 3},
		{name: "ties", points: 523, columns: 4, queries: 24, most: 30, shape: func(_ int, u float64) float64 { return whole(u) }},
		// Rounding to 11 bits reorders these points, so a search is right only if its bound is.
		{name: "near ties", points: 523, columns: 3, queries: 48, most: 3, shape: func(_ int, u float64) float64 { return 0.7 + 2e-3*u }},
		{name: "clumps", points: 300, columns: 17, queries: 12, most: 20, shape: func(i int, u float64) float64 { return float64(i%3)/3 + 1e-9*u }},
		{name: "an outlier", points: 300, columns: 17, queries: 12, most: 20, shape: func(i int, u float64) float64 {
			if i == 7 {
				return u
			}
			return 1e-25 * u
		}},
	}
}

func (c neighbourCase) problem() (backend.NeighbourSpec, []*backend.Query) {
	r := rand.New(rand.NewPCG(uint64(c.points), uint64(c.columns)))
	spec := backend.NeighbourSpec{Columns: c.columns, Most: c.most, Queries: c.queries}
	for i := range c.points {
		norm := 0.0
		for range c.columns {
			value := 2*r.Float64() - 1
			if c.shape != nil {
				value = c.shape(i, value)
			}
			spec.Points = append(spec.Points, value)
			norm += value * value
		}
		// Half of the points have no lift, so that some ties stay.
		spec.Lifts = append(spec.Lifts, float64(i%2)*1e-7*norm*r.Float64())
	}
	return spec, generate(c.queries, func() *backend.Query { return drawQuery(spec, r) })
}

// drawQuery starts from a point, and looks there, nearby or far beyond the points.
// Half of its levels fall exactly on a point, and a few below them all.
func drawQuery(spec backend.NeighbourSpec, r *rand.Rand) *backend.Query {
	point := func(i int) []float64 { return spec.Points[i*spec.Columns:][:spec.Columns] }
	from := r.IntN(len(spec.Lifts))
	q := &backend.Query{From: point(from), Level: math.Inf(1), Most: 1 + r.IntN(spec.Most), Skip: -1}
	reach := []float64{0, 0, 0.5, 3, 1e7, 1e30}[r.IntN(6)]
	for j, value := range point(r.IntN(len(spec.Lifts))) {
		q.Offset = append(q.Offset, reach*(value-q.From[j]))
	}
	nearest := referenceNeighbours(spec, q)
	switch r.IntN(8) {
	case 0, 1, 2, 3:
		q.Level = nearest[len(nearest)/2].Power
	case 4:
		q.Level = math.Nextafter(nearest[0].Power, math.Inf(-1))
	}
	if r.IntN(2) == 0 {
		q.Skip = nearest[0].Point
	}
	return q
}

func referenceNeighbours(spec backend.NeighbourSpec, q *backend.Query) (all []backend.Neighbour) {
	for i, power := range spec.Lifts {
		for j, value := range spec.Points[i*spec.Columns:][:spec.Columns] {
			y := value - q.From[j]
			power += float64(y * (y - 2*q.Offset[j]))
		}
		if power <= q.Level && int32(i) != q.Skip {
			all = append(all, backend.Neighbour{Point: int32(i), Power: power})
		}
	}
	slices.SortStableFunc(all, func(a, b backend.Neighbour) int { return cmp.Compare(a.Power, b.Power) })
	return all[:min(len(all), q.Most)]
}

func checkNeighbourFinder(t *testing.T, device backend.Backend) {
	for _, c := range neighbourCases() {
		t.Run(c.name, func(t *testing.T) { checkNeighbours(t, device, c) })
	}
	t.Run("cancelled", func(t *testing.T) {
		spec, queries := neighbourCases()[1].problem()
		session := openNeighbours(t, device, spec)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := session.Search(ctx, queries); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	})
}

func openNeighbours(t *testing.T, device backend.Backend, spec backend.NeighbourSpec) backend.NeighbourSession {
	finder, ok := device.(backend.NeighbourFinder)
	if !ok {
		t.Skip("the backend does not offer this")
	}
	session, err := finder.OpenNeighbours(t.Context(), spec)
	if errors.Is(err, backend.ErrUnsupported) {
		t.Skip(err)
	}
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

// checkNeighbours searches on two goroutines at once, with queries that hold an earlier answer.
func checkNeighbours(t *testing.T, device backend.Backend, c neighbourCase) {
	spec, queries := c.problem()
	session := openNeighbours(t, device, spec)
	for _, q := range queries {
		q.Found = []backend.Neighbour{{Point: -7}}
	}
	cut := len(queries) / 4
	var errs [2]error
	var searches sync.WaitGroup
	for k, part := range [][]*backend.Query{queries[:cut], queries[cut:]} {
		searches.Go(func() { errs[k] = session.Search(t.Context(), part) })
	}
	searches.Wait()
	must(t, errors.Join(errs[:]...))
	for k, q := range queries {
		same(t, fmt.Sprintf("neighbours of query %d", k), q.Found, referenceNeighbours(spec, q))
	}
}
