//go:build gpu && cgo

package gpu

import (
	"context"
	"math/rand/v2"

	"github.com/topolearn/topolearn/engine/backend"
)

// runTrialProducts takes a plain product and a weighted, symmetric one. Their
// sizes pass the edge of a block's square, and of the terms that it holds at once.
func runTrialProducts(device backend.Backend, check checker) error {
	const terms, side, narrow = 19, productSide + 3, 5
	random := rand.New(rand.NewPCG(5, 5))
	multiplier := device.(backend.Multiplier)
	left := trialValues(random, terms*side)

	plain := backend.OuterProducts{
		Totals: trialValues(random, side*narrow), Rows: side, Columns: narrow, Left: left, Right: trialValues(random, terms*narrow),
	}
	if err := multiplier.AddOuterProducts(context.Background(), plain); err != nil {
		return err
	}
	if err := check("totals", plain.Totals); err != nil {
		return err
	}

	symmetric := backend.OuterProducts{
		Totals: make([]float64, side*side), Rows: side, Columns: side, Left: left, Weights: trialValues(random, terms),
	}
	if err := multiplier.AddOuterProducts(context.Background(), symmetric); err != nil {
		return err
	}
	for row := range side {
		clear(symmetric.Totals[row*side:][:row])
	}
	return check("symmetric totals", symmetric.Totals)
}
