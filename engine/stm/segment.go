package stm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/internal/rows"
)

// Segment returns a copy of the model whose units are grouped by Ward's method
// on their prototypes. Segments are named 0, 1 and so on, most rows first. If
// connected, only groups that share a side on the grid may join.
func (m *Model) Segment(ctx context.Context, count int, connected bool) (*Model, error) {
	units := len(m.hits)
	if count < 1 || count > units {
		return nil, fmt.Errorf("cannot make %d segments: ask for 1 to %d, the number of units", count, units)
	}
	var neighbours [][]int
	if connected {
		g, err := m.needGrid("making connected segments")
		if err != nil {
			return nil, err
		}
		for unit := range units {
			neighbours = append(neighbours, g.sides(unit))
		}
	}
	groups, err := ward(ctx, slices.Collect(slices.Chunk(rows.Converted[float64](m.prototypes), m.space.Width())), neighbours, count)
	if err != nil {
		return nil, err
	}
	rows := func(group []int) (total int64) {
		for _, unit := range group {
			total += m.hits[unit]
		}
		return total
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(rows(b), rows(a)) })
	names := make([]string, units)
	for number, group := range groups {
		for _, unit := range group {
			names[unit] = strconv.Itoa(number)
		}
	}
	return m.WithSegments(names)
}

// WithSegments returns a copy of the model with a segment's name for each unit.
func (m *Model) WithSegments(names []string) (*Model, error) {
	if len(names) != len(m.hits) {
		return nil, fmt.Errorf("there are %d names for %d units: give every unit a segment", len(names), len(m.hits))
	}
	if unit := slices.Index(names, ""); unit >= 0 {
		return nil, fmt.Errorf("unit %d has no segment: give every unit one", unit)
	}
	segmented := *m
	segmented.description.Segments = slices.Clone(names)
	segmented.description.Settings.Segments = len(segmented.Segments())
	return &segmented, segmented.seal()
}

// Segments returns the segments' names, most training rows first; nil if the
// model has none.
func (m *Model) Segments() []string {
	var names []string
	rows := map[string]int64{}
	for unit, name := range m.description.Segments {
		if _, seen := rows[name]; !seen {
			names = append(names, name)
		}
		rows[name] += m.hits[unit]
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rows[b], rows[a]) })
	return names
}
