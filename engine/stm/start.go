package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

// start returns the first prototypes of a run.
func (f *fitting) start(ctx context.Context, random exact.Random) ([]float32, error) {
	switch {
	case f.Start == StartGiven:
		return f.givenStart(ctx)
	case f.Start == StartPCA:
		shape, err := f.findShape(ctx, len(f.Grid.longAxes()))
		if err != nil {
			return nil, err
		}
		return f.principalStart(shape), nil
	case f.Start == StartKMeansPlusPlus && f.Kind == LVQ:
		return f.kMeansStartByClass(ctx, random)
	case f.Start == StartKMeansPlusPlus:
		return f.kMeansStart(ctx, random)
	case f.unitClasses != nil:
		// Each unit gets a row of its own: units that start equal may never part.
		return f.rows.DrawByClass(ctx, f.unitClasses, random)
	case f.rowAnchors != nil:
		return f.rows.FetchValues(ctx, f.rowsNearestUnits(random))
	}
	return f.rows.Draw(ctx, f.Units, random)
}

// kMeansStartByClass draws each class's units from that class's rows.
func (f *fitting) kMeansStartByClass(ctx context.Context, random exact.Random) ([]float32, error) {
	width := f.rows.Width()
	prototypes := make([]float32, f.Units*width)
	units := make([][]int, len(f.rows.Data.Classes()))
	for unit, class := range f.unitClasses {
		units[class] = append(units[class], unit)
	}
	for class, members := range f.members() {
		chosen, err := kMeansPlusPlus(ctx, evenPool(f.rows.InMemory().Subset(members)), len(units[class]), random.Fork(class))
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
func (f *fitting) principalStart(shape sampleShape) []float32 {
	long := f.Grid.longAxes()
	axes := shape.axes
	// If the rows have no variance along an axis, its units would start equal and never
	// part. The previous principal axis is then laid along the grid's diagonal instead.
	const lacking = 0.01
	for index := 1; index < len(axes); index++ {
		if axes[index].deviation < lacking*axes[0].deviation {
			axes[index-1].deviation /= 2
			axes[index] = axes[index-1]
		}
	}
	prototypes := make([]float32, 0, f.Units*len(shape.mean))
	for unit := range f.Units {
		point := slices.Clone(shape.mean)
		for index, axis := range long {
			along := float64(2*f.Grid.cell(unit)[axis])/float64(f.Grid.shape()[axis]-1) - 1
			f.rows.Kernels.AddScaled(point, along*axes[index].deviation, axes[index].direction)
		}
		for j, value := range point {
			point[j] = max(shape.lowest[j], min(value, shape.highest[j]))
		}
		if !rows.Constrain(f.rows.Metric, point) {
			point = shape.rowFor(unit)
		}
		prototypes = append(prototypes, rows.Converted[float32](point)...)
	}
	return prototypes
}
