//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/topolearn/topolearn/engine/backend"
)

// runTrialSearch asks for a few neighbours among many groups, so that the answers rest
// on the screen. Its sizes pass the edge of a slice and of a tile of points, and give every warp a query.
func runTrialSearch(device backend.Backend, check checker) (err error) {
	const points, columns, queries, most = tilePoints + 21, sliceBytes/2 + 3, tileQueries/2 + 3, 4
	// Every point is under this level, but a score that is not a number is not.
	const level = 1000
	random := rand.New(rand.NewPCG(4, 4))
	spec := backend.NeighbourSpec{Points: trialValues(random, points*columns), Columns: columns, Most: most}
	for range points {
		spec.Lifts = append(spec.Lifts, 1e-9*random.Float64())
	}
	var asked []*backend.Query
	for k := range queries {
		own := points - 1 - 4*k
		query := &backend.Query{
			From: spec.Points[own*columns:][:columns], Offset: make([]float64, columns), Level: level, Most: most - k%2, Skip: -1,
		}
		switch k % 3 {
		case 0:
			query.Level = math.Inf(1)
		case 1:
			query.Skip = int32(own)
		case 2:
			query.Offset = trialValues(random, columns)
		}
		asked = append(asked, query)
	}

	ctx := context.Background()
	session, err := device.(backend.NeighbourFinder).OpenNeighbours(ctx, spec)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	if err := session.Search(ctx, asked); err != nil {
		return err
	}
	var found []float64
	for _, query := range asked {
		for _, neighbour := range query.Found {
			found = append(found, float64(neighbour.Point), neighbour.Power)
		}
	}
	return check("neighbours", found)
}

// trialValues lie within ±1.
func trialValues(random *rand.Rand, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = 2*random.Float64() - 1
	}
	return values
}
