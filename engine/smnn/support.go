package smnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

const (
	defaultShare = 0.1
	// affordable is the most products that a pass of the rows over an automatic
	// support may take: some tens of seconds on a core.
	affordable = 1e12
)

// chooseSupport resolves the support's settings, and returns its points.
func (f *fitting) chooseSupport(ctx context.Context) (*pointSet, error) {
	s := &f.Support
	s.Rule = s.rule()
	if s.Rule == SupportAuto {
		f.resolveAutoSupport()
	}
	var chosen []int
	var err error
	switch s.Rule {
	case SupportAll:
		return f.rows, nil
	case SupportGiven:
		return f.givenSupport(ctx, s.Rows)
	case SupportMap:
		units, err := labelledPrototypes(s.Map)
		if err != nil {
			return nil, err
		}
		return f.givenSupport(ctx, units)
	case SupportMedoids:
		chosen, err = f.medoids(ctx, f.supportSize())
	case SupportRandom:
		chosen = exact.NewRandom(f.Seed, "support").Sample(f.rows.size(), f.supportSize())
	case SupportNet:
		chosen, err = f.net(ctx)
	case SupportBoundary:
		chosen, err = f.boundary(ctx)
	}
	slices.Sort(chosen)
	return f.rows.subset(slices.Compact(chosen)), err
}

func (f *fitting) resolveAutoSupport() {
	points, width := f.rows.size(), f.rows.points.Width
	most := mostWeights / (len(f.rows.data.Classes()) + 1)
	if !cloud.Narrow(width) {
		most = min(most, int(affordable/float64(points*width)))
	}
	if points <= most {
		f.Support.Rule = SupportAll
		f.noticef("support: all %d distinct rows", points)
		return
	}
	f.Support.Rule, f.Support.Count = SupportMedoids, max(1, min(most/2, points/10))
	f.noticef("support: %d medoids, as all %d distinct rows would be slow: "+option.Support+" all takes them, and "+option.Components+" makes that faster", f.Support.Count, points)
}

func (f *fitting) supportSize() int {
	if f.Support.Count > 0 {
		return min(f.Support.Count, f.rows.size())
	}
	f.Support.Share = cmp.Or(f.Support.Share, defaultShare)
	return max(1, int(math.Round(f.Support.Share*float64(f.rows.size()))))
}

// net takes points in a random order, and strikes out those that each covers.
func (f *fitting) net(ctx context.Context) (chosen []int, err error) {
	points, edge := f.rows.points, make([]float64, f.rows.points.Width)
	uncovered := exact.NewRandom(f.Seed, "support").Sample(points.Len(), points.Len())
	for len(uncovered) > 0 && ctx.Err() == nil {
		chosen = append(chosen, uncovered[0])
		centre := points.At(uncovered[0])
		uncovered = slices.DeleteFunc(uncovered[1:], func(p int) bool {
			vector.Subtract(edge, points.At(p), centre)
			return vector.Norm(edge) < f.Support.Epsilon
		})
	}
	return chosen, ctx.Err()
}

// boundary takes the corners of every simplex that has more than one label.
func (f *fitting) boundary(ctx context.Context) ([]int, error) {
	triangulation, err := walk.New(f.rows.points, f.rows.keys, f.kernels).Triangulate(ctx)
	if err != nil {
		return nil, fmt.Errorf("a boundary support needs the triangulation of all the rows: %w", err)
	}
	classes, taken := make([]int, f.rows.size()), make([]bool, f.rows.size())
	for p := range classes {
		classes[p] = f.rows.class(p)
		if f.rows.mixed(p) {
			classes[p] = -1 - p
		}
	}
	for simplex := range triangulation.Simplices() {
		if slices.ContainsFunc(simplex, func(p int32) bool { return classes[p] != classes[simplex[0]] }) {
			for _, p := range simplex {
				taken[p] = true
			}
		}
	}
	if !slices.Contains(taken, true) {
		return nil, f.rows.data.Errorf(-1, "the classes differ only by rounding, so they have no boundary: use another support")
	}
	return slices.DeleteFunc(upTo(len(taken)), func(p int) bool { return !taken[p] }), nil
}

func (f *fitting) givenSupport(ctx context.Context, given *dataset.Dataset) (*pointSet, error) {
	given, err := given.Match(f.pipeline.Schema())
	if err != nil {
		return nil, err
	}
	if given, err = f.labelledRows(ctx, given); err != nil {
		return nil, err
	}
	classes := f.rows.data.Classes()
	var row []float64
	for i := range given.Len() {
		if !slices.Contains(classes, given.Label(i)) {
			return nil, given.Errorf(i, "the support has the label %q, which no training row has: use one of %s", given.Label(i), quote.List(classes...))
		}
		row = given.Row(row, i)
		if err := f.pipeline.Schema().CheckRow(row); err != nil {
			return nil, given.Errorf(i, "%v", err)
		}
	}
	return newPointSet(ctx, f.pipeline, given, f.threads)
}

// labelledPrototypes returns a map's units as rows.
func labelledPrototypes(m *stm.Model) (*dataset.Dataset, error) {
	if m.Classes() == nil {
		return nil, errors.New("the map has no labels, so its units cannot be a support: train it with " + option.Label)
	}
	description := dataset.Description{Schema: m.Schema(), File: "the map"}
	for _, unit := range m.Units() {
		description.Labels = append(description.Labels, unit.Label)
	}
	return dataset.New(slices.Concat(m.Prototypes()...), len(description.Columns), description)
}
