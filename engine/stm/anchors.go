package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// ErrAnchor marks a fault in Config.Anchors.
var ErrAnchor = errors.New("anchor")

// regionsOf returns the class of each unit's nearest anchor, and the first
// class that is left with no unit, or -1.
func regionsOf(g Grid, anchors []place) (regions []int32, homeless int) {
	regions = make([]int32, g.Units())
	housed := make([]bool, len(anchors))
	for unit := range regions {
		class, _ := g.nearest(g.unitPlace(unit), anchors)
		regions[unit] = int32(class)
		housed[class] = true
	}
	return regions, slices.Index(housed, false)
}

// anchorPlaces returns the classes' anchors, or says why they cannot serve.
func anchorPlaces(g Grid, anchors map[string]Point, classes []string) (places []place, regions []int32, err error) {
	for _, class := range classes {
		given, ok := anchors[class]
		if !ok {
			return nil, nil, fmt.Errorf("class %q has no %w: give every class a point", class, ErrAnchor)
		}
		point, err := g.complete(given)
		if err != nil {
			return nil, nil, fmt.Errorf("the %w of class %q: %w", ErrAnchor, class, err)
		}
		places = append(places, g.place(point))
	}
	regions, homeless := regionsOf(g, places)
	if homeless >= 0 {
		return nil, nil, fmt.Errorf("class %q has no room: no unit is nearest to its %w %v. Move the anchors apart, or spread them on a %v grid",
			classes[homeless], ErrAnchor, anchors[classes[homeless]], Grid{Rows: 2 * g.Rows, Columns: 2 * g.Columns, Layers: g.Layers})
	}
	return places, regions, nil
}

// resolveAnchors leaves the config with an anchor for each class and no other.
func (f *fitting) resolveAnchors(ctx context.Context) error {
	classes := f.rows.Data.Classes()
	given := maps.Clone(f.Anchors)
	if len(classes) > f.Units {
		side := defaultSide(1, len(classes))
		return fmt.Errorf("a %v grid has no room for %d classes: use %v or larger", f.Grid, len(classes), Rect(side, side))
	}
	f.Anchors = map[string]Point{}
	if given == nil {
		means, err := f.rows.ClassMeans(ctx)
		if err != nil {
			return err
		}
		for class, point := range layOut(f.rows.Kernels, f.Grid, means) {
			f.Anchors[classes[class]] = point
		}
		return nil
	}
	for _, label := range slices.Sorted(maps.Keys(given)) {
		class := slices.Index(classes, label)
		if class < 0 {
			class = slices.IndexFunc(classes, func(class string) bool {
				return given[class] == nil && strings.EqualFold(class, strings.TrimSpace(label))
			})
		}
		if class < 0 {
			f.noticef("warning: no training row has the label %q, so its anchor is left out", label)
			continue
		}
		f.Anchors[classes[class]] = slices.Clone(given[label])
	}
	return nil
}

// anchorSpacing is the mean distance from an anchor to its nearest other. With
// fewer than two anchors it is a third of the longest side.
func anchorSpacing(g Grid, anchors []place) float64 {
	if len(anchors) < 2 {
		return g.longestSide() / 3
	}
	total := 0.0
	for class, at := range anchors {
		_, squared := g.nearest(at, slices.Concat(anchors[:class], anchors[class+1:]))
		total += math.Sqrt(squared)
	}
	return total / float64(len(anchors))
}

func (f *fitting) setUpClassAnchors(ctx context.Context) error {
	if err := f.resolveAnchors(ctx); err != nil {
		return err
	}
	anchors, regions, err := anchorPlaces(f.Grid, f.Anchors, f.rows.Data.Classes())
	if err != nil {
		return err
	}
	f.unitClasses = regions
	f.AnchorSigma = cmp.Or(f.AnchorSigma, anchorSpacing(f.Grid, anchors)/10)
	f.operator = f.stmOperator(f.neighbourhoodOperator(anchors), anchors, f.rows.Labelled, f.rows.Len())
	return nil
}
