//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// judge scores prototypes on some rows. It searches every prototype in float64,
// with none of the short cuts that are being timed.
type judge struct {
	values  []float32
	columns int
	// judged spares a second search when a side repeats its answer.
	judged []verdict
}

type verdict struct {
	prototypes                 []float32
	quantizationError, inertia float64
}

func newJudge(data *dataset.Dataset, divisor float64) *judge {
	return &judge{values: divided(data, divisor), columns: columnsOf(data)}
}

func (j *judge) score(prototypes []float32) (verdict, error) {
	for _, v := range j.judged {
		if slices.Equal(v.prototypes, prototypes) {
			return v, nil
		}
	}
	if slices.ContainsFunc(prototypes, func(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }) {
		return verdict{}, errors.New("a prototype holds NaN or an infinity")
	}
	least := slices.Repeat([]float64{math.Inf(1)}, len(j.values)/j.columns)
	distance := simd.Best().Distance
	err := parallel.Blocks(context.Background(), runtime.GOMAXPROCS(0), len(least), 16, func(_, first, end int) {
		for prototype := range slices.Chunk(prototypes, j.columns) {
			for i := first; i < end; i++ {
				least[i] = min(least[i], distance(j.values[i*j.columns:][:j.columns], prototype))
			}
		}
	})
	v := verdict{prototypes: prototypes}
	for _, squared := range least {
		v.quantizationError += math.Sqrt(squared) / float64(len(least))
		v.inertia += squared
	}
	j.judged = append(j.judged, v)
	return v, err
}

// agree fails unless a peer's quantization error is within a share of ours.
func agree(theirs, our, share float64) error {
	if !(math.Abs(theirs-our) <= share*our) {
		return fmt.Errorf("its quantization error is %g and ours %g: they must agree within %g%%", theirs, our, 100*share)
	}
	return nil
}
