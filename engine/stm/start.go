package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// start returns the first prototypes of a run.
func (f *fitting) start(ctx context.Context, session backend.MapSession, random exact.Random) ([]float32, error) {
	switch {
	case f.Start == StartGiven:
		return f.givenStart(ctx)
	case f.Start == StartPCA:
		sample, err := f.rows.sampled(ctx)
		if err != nil {
			return nil, err
		}
		return f.principalStart(sample), nil
	case f.Start == StartKMeansPlusPlus && f.Kind == LVQ:
		members := f.rows.members()
		return f.classStart(func(class, count int) ([]float32, error) {
			return kMeansPlusPlus(ctx, f.Backend, evenPool(f.rows.subset(members[class])), count, random.Fork(class))
		})
	case f.Start == StartKMeansPlusPlus:
		return f.kMeansStart(ctx, session, random)
	case f.unitClasses != nil:
		// Units of a class that all start alike can stay so, and never win.
		return f.randomClassStart(ctx, random)
	case f.rowAnchors != nil:
		return f.rows.gather(f.rowsNearestUnits(random)), nil
	}
	return f.rows.fetchValues(ctx, draw(f.rows.all.Len(), f.Units, random))
}

// draw returns count of the numbers below n, repeating them only once all are taken.
func draw(n, count int, random exact.Random) []int {
	drawn := random.Sample(n, count)
	for at := len(drawn); at < count; at++ {
		drawn = append(drawn, drawn[at-n])
	}
	return drawn
}

// classStart starts each class's units from that class's rows.
func (f *fitting) classStart(choose func(class, count int) ([]float32, error)) ([]float32, error) {
	width := f.rows.columns
	prototypes, units := make([]float32, f.Units*width), make([][]int, len(f.rows.data.Classes()))
	for unit, class := range f.unitClasses {
		units[class] = append(units[class], unit)
	}
	for class := range units {
		chosen, err := choose(class, len(units[class]))
		if err != nil {
			return nil, err
		}
		for at, unit := range units[class] {
			copy(prototypes[unit*width:][:width], chosen[at*width:])
		}
	}
	return prototypes, nil
}

// rowsNearestUnits picks for each unit a row that is anchored near it.
func (f *fitting) rowsNearestUnits(random exact.Random) []int {
	known := f.rowAnchors.knownRows()
	candidates := random.Sample(len(known), min(8*f.Units, layoutBudget/f.Units))
	places, chosen := make([]place, len(candidates)), make([]int, f.Units)
	for at, k := range candidates {
		candidates[at], places[at] = known[k], f.rowAnchors[known[k]]
	}
	for unit := range chosen {
		at, _ := f.Grid.nearest(f.Grid.unitPlace(unit), places)
		chosen[unit] = candidates[at]
	}
	return chosen
}

// principalStart lays the grid's longest side along the first principal axis,
// one deviation each way, and so on; within the sample's range.
func (f *fitting) principalStart(sample [][]float64) []float32 {
	long := f.Grid.longAxes()
	mean, axes := principalAxes(sample, len(long))
	// Along an axis that the rows lack, units would start alike and stay so, and only
	// the first could win. The axis before it runs along the grid's diagonal instead.
	const lacking = 0.01
	for index := 1; index < len(axes); index++ {
		if axes[index].deviation < lacking*axes[0].deviation {
			axes[index-1].deviation /= 2
			axes[index] = axes[index-1]
		}
	}
	lowest, highest := slices.Clone(sample[0]), slices.Clone(sample[0])
	for _, row := range sample {
		for j, value := range row {
			lowest[j], highest[j] = min(lowest[j], value), max(highest[j], value)
		}
	}
	var prototypes []float32
	for unit := range f.Units {
		point := slices.Clone(mean)
		for index, axis := range long {
			along := float64(2*f.Grid.cell(unit)[axis])/float64(f.Grid.shape()[axis]-1) - 1
			simd.Best().AddScaled(point, along*axes[index].deviation, axes[index].direction)
		}
		for j, value := range point {
			point[j] = max(lowest[j], min(value, highest[j]))
		}
		if f.rows.frame.cosine && !normalise(point) {
			point = sample[unit%len(sample)]
		}
		for _, value := range point {
			prototypes = append(prototypes, float32(value))
		}
	}
	return prototypes
}
