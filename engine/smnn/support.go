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
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/nearest"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	defaultShare = 0.1
	// affordable is the most products that a pass of the rows over an automatic
	// support may take: some tens of seconds on a core.
	affordable = 1e12
)

// supportChooser picks the vertices for some training rows.
type supportChooser struct {
	*Config
	rows *pointSet
}

// choose resolves the support's settings, and returns its points.
func (c supportChooser) choose(ctx context.Context) (*pointSet, error) {
	s := &c.Support
	s.Rule = s.rule()
	if s.Rule == SupportAuto {
		c.resolveAuto()
	}
	var chosen []int
	var err error
	switch s.Rule {
	case SupportAll:
		return c.rows, nil
	case SupportGiven:
		return c.given(ctx, s.Rows)
	case SupportMap:
		units, err := labelledPrototypes(s.Map)
		if err != nil {
			return nil, err
		}
		return c.given(ctx, units)
	case SupportMedoids:
		chosen, err = medoids(ctx, *c.Config, c.rows, c.size())
	case SupportRandom:
		chosen = exact.NewRandom(c.Seed, "support").Sample(c.rows.size(), c.size())
	case SupportNet:
		chosen, err = c.net(ctx)
	case SupportBoundary:
		chosen, err = c.boundary(ctx)
	}
	slices.Sort(chosen)
	return c.rows.subset(slices.Compact(chosen)), err
}

func (c supportChooser) resolveAuto() {
	points, width := c.rows.size(), c.rows.points.Width
	most := mostWeights / (len(c.rows.data.Classes()) + 1)
	if !nearest.Narrow(width) {
		most = min(most, int(affordable/float64(points*width)))
	}
	if points <= most {
		c.Support.Rule = SupportAll
		c.noticef("support: all %d distinct rows", points)
		return
	}
	c.Support.Rule = SupportMedoids
	c.Support.Count = max(1, min(most/2, points/10))
	c.noticef("support: %d medoids, as all %d distinct rows would be slow: "+option.Support+" all takes them, and "+option.Components+" makes that faster", c.Support.Count, points)
}

func (c supportChooser) size() int {
	if c.Support.Count > 0 {
		return min(c.Support.Count, c.rows.size())
	}
	c.Support.Share = cmp.Or(c.Support.Share, defaultShare)
	return c.Support.shareOf(c.rows.size())
}

// shareOf returns the size of a support that takes its Share of so many rows.
func (s Support) shareOf(rows int) int {
	return max(1, int(math.Round(cmp.Or(s.Share, defaultShare)*float64(rows))))
}

// net takes points in a random order, and strikes out those that each covers.
func (c supportChooser) net(ctx context.Context) (chosen []int, err error) {
	points, edge := c.rows.points, make([]float64, c.rows.points.Width)
	uncovered := exact.NewRandom(c.Seed, "support").Sample(points.Len(), points.Len())
	for len(uncovered) > 0 && ctx.Err() == nil {
		chosen = append(chosen, uncovered[0])
		centre := points.At(uncovered[0])
		uncovered = slices.DeleteFunc(uncovered[1:], func(p int) bool {
			vector.Subtract(edge, points.At(p), centre)
			return vector.Norm(edge) < c.Support.Epsilon
		})
		c.reportStep(stepSupport, points.Len()-len(uncovered), points.Len())
	}
	return chosen, ctx.Err()
}

// boundary takes the corners of every simplex that has more than one label.
func (c supportChooser) boundary(ctx context.Context) ([]int, error) {
	triangulation, err := walk.New(c.rows.points, c.rows.keys, simd.For(c.Backend)).Triangulate(ctx)
	if err != nil {
		return nil, fmt.Errorf("a boundary support needs the triangulation of all the rows: %w", err)
	}
	classes, taken := make([]int, c.rows.size()), make([]bool, c.rows.size())
	for p := range classes {
		classes[p] = c.rows.class(p)
		if c.rows.mixed(p) {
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
		return nil, c.rows.data.Errorf(-1, "the classes differ only by rounding, so they have no boundary: use another support")
	}
	return slices.DeleteFunc(upTo(len(taken)), func(p int) bool { return !taken[p] }), nil
}

func (c supportChooser) given(ctx context.Context, given *dataset.Dataset) (*pointSet, error) {
	given, err := given.Match(c.rows.pipeline.Schema())
	if err != nil {
		return nil, err
	}
	if given, err = labelledRows(ctx, given, *c.Config); err != nil {
		return nil, err
	}
	if (given.TargetValues() == nil) != (c.rows.data.TargetValues() == nil) {
		return nil, given.Errorf(-1, "of the support and the training rows, one has labels and the other a target: give them the same")
	}
	classes := c.rows.data.Classes()
	var row []float64
	for i := range given.Len() {
		if classes != nil && !slices.Contains(classes, given.Label(i)) {
			return nil, given.Errorf(i, "the support has the label %q, which no training row has: use one of %s", given.Label(i), quote.List(classes...))
		}
		row = given.Row(row, i)
		if err := c.rows.pipeline.Schema().CheckRow(row); err != nil {
			return nil, given.Errorf(i, "%v", err)
		}
	}
	return newPointSet(ctx, c.rows.pipeline, given, c.threads())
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
