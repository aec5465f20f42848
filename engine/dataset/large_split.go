package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Split is [Dataset.Split], and chooses the same rows. Close both results; they
// share nothing with l.
func (l *Large) Split(ctx context.Context, fraction float64, seed uint64) (train, holdout *Large, err error) {
	if l.hasGroups() {
		return l.splitGroups(ctx, fraction, seed)
	}
	sizes, err := l.stratumSizes(ctx)
	if err != nil {
		return nil, nil, err
	}
	quotas, err := l.outline.quotas(fraction, sizes)
	if err != nil {
		return nil, nil, err
	}
	random := holdoutRandom(seed)
	var limits []uint64
	for margin := 4.0; limits == nil; margin *= 2 {
		if limits, err = l.firstKeptHashes(ctx, random, sizes, quotas, margin); err != nil {
			return nil, nil, err
		}
	}
	return l.part(ctx, func(row Row) bool { return random.Hash(row.Number) < limits[row.stratum()] })
}

// part copies the rows to the two sides of a split.
func (l *Large) part(ctx context.Context, isHeld func(Row) bool) (train, holdout *Large, err error) {
	if holdout, err = l.Select(ctx, isHeld); err != nil {
		return nil, nil, err
	}
	if train, err = l.Select(ctx, func(row Row) bool { return !isHeld(row) }); err != nil {
		holdout.Close()
		return nil, nil, err
	}
	return train, holdout, nil
}

func (r Row) stratum() int { return r.Part.Class(r.At) + 1 }

// firstKeptHashes finds the hash in each stratum that has its quota below it.
// Hashes are uniform, so only those within margin/√size of where it should lie
// are kept and sorted. The result is nil if one lay outside.
func (l *Large) firstKeptHashes(ctx context.Context, random exact.Random, sizes, quotas []int, margin float64) ([]uint64, error) {
	below, near := make([]int, len(sizes)), make([][]uint64, len(sizes))
	err := l.eachRow(ctx, func(row Row) bool {
		s, size := row.stratum(), float64(sizes[row.stratum()])
		switch off := (random.Uniform(row.Number) - float64(quotas[s])/size) * math.Sqrt(size); {
		case off < -margin:
			below[s]++
		case off <= margin:
			near[s] = append(near[s], random.Hash(row.Number))
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if err := collective.Add(ctx, l.options.Ranks, below); err != nil {
		return nil, err
	}
	err = collective.Merge(ctx, l.options.Ranks, near, func(other [][]uint64) {
		for s := range other {
			near[s] = append(near[s], other[s]...)
		}
	})
	limits := make([]uint64, len(sizes))
	for s, hashes := range near {
		if at := quotas[s] - below[s]; at >= 0 && at < len(hashes) {
			slices.Sort(hashes)
			limits[s] = hashes[at]
		} else if sizes[s] > 0 {
			return nil, err
		}
	}
	return limits, err
}

// stratumSizes counts, on all ranks, the unlabelled rows and then those of each class.
func (l *Large) stratumSizes(ctx context.Context) ([]int, error) {
	sizes := make([]int, len(l.outline.schema.Classes)+1)
	err := l.eachRow(ctx, func(row Row) bool {
		sizes[row.stratum()]++
		return true
	})
	if err != nil {
		return nil, err
	}
	return sizes, collective.Add(ctx, l.options.Ranks, sizes)
}
