package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/cluster"
	"github.com/topolearn/topolearn/engine/internal/setting"
	"github.com/topolearn/topolearn/internal/option"
)

// SegmentOptions says how units are joined into segments.
type SegmentOptions struct {
	// Linkage is LinkKMeans, or LinkWard if Connected.
	Linkage Linkage
	// Connected joins only groups that share a side on the grid, so that each segment is in one piece.
	Connected bool
	// Refits is the number of refits that measure stability: 5, or none for [NoRefits].
	Refits int
	// Backend is the CPU if nil. It never changes the segments.
	Backend backend.Backend
	// Notice is told what was chosen, and what could not be measured.
	Notice func(string)
}

// Validate reports options that are wrong whatever the map.
func (o SegmentOptions) Validate() error {
	if err := setting.OneOf("linkage", o.Linkage, LinkKMeans, LinkAverage, LinkWard); err != nil {
		return err
	}
	if o.Refits < NoRefits || o.Refits == 1 || o.Refits > mostRefits {
		return fmt.Errorf("stability cannot be measured by %d refits: ask for 2 to %d, or none", o.Refits, mostRefits)
	}
	if o.Connected && o.resolved().Linkage != LinkWard {
		return errors.New("only Ward's method keeps segments connected: leave out " + option.Linkage)
	}
	return nil
}

func (o SegmentOptions) resolved() SegmentOptions {
	if o.Connected {
		o.Linkage = cmp.Or(o.Linkage, LinkWard)
	}
	o.Linkage = cmp.Or(o.Linkage, LinkKMeans)
	return o
}

func (c Config) segmentOptions() SegmentOptions {
	return SegmentOptions{Linkage: c.Linkage, Connected: c.Connected, Refits: c.Refits, Backend: c.Backend, Notice: c.Notice}
}

func (c Config) validateSegments() error {
	switch {
	case c.Segments == 0 && (c.Linkage != "" || c.Connected):
		return errors.New("there are no segments to link or connect: ask for some with " + option.Segments)
	case c.Units == Auto && (c.Kind != KMeans || c.Prototypes != nil || c.Init != nil || c.Encoder != nil):
		return errors.New("only k-means, with no given start or encoder, can choose its number of units: give a number")
	case c.Units == Auto && c.Segments != 0:
		return errors.New("the units that k-means chooses are its segments: give a number of units, or leave out " + option.Segments)
	case c.Connected && !c.onGrid():
		return fmt.Errorf("%s has no grid on which to connect segments: train a SOM", c.Kind)
	}
	return c.segmentOptions().Validate()
}

// Segment is [Model.SegmentBy] with the default linkage.
func (m *Model) Segment(ctx context.Context, count int, connected bool) (*Model, error) {
	return m.SegmentBy(ctx, count, SegmentOptions{Connected: connected})
}

// SegmentBy returns a copy of the model whose units are joined into count segments, by
// their prototypes. Every segment has training rows, and a unit without any goes with
// the nearest that has some. Segments are named 0, 1 and so on, most rows first.
func (m *Model) SegmentBy(ctx context.Context, count int, options SegmentOptions) (*Model, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if most := m.occupiedUnits(); count < 1 || count > most {
		return nil, fmt.Errorf("cannot make %d segments: ask for 1 to %d, the number of units that have rows", count, most)
	}
	options = options.resolved()
	l, err := m.link(ctx, options, count)
	if err != nil {
		return nil, err
	}
	groups, err := l.cut(ctx, count)
	if err != nil {
		return nil, err
	}
	return m.withSegments(m.numbered(groups, count), options), nil
}

func (m *Model) occupiedUnits() int {
	return len(slices.DeleteFunc(m.unitWeights(), func(weight float64) bool { return weight <= 0 }))
}

// numbered names each unit's group by its rank in rows, and then by its lowest unit.
func (m *Model) numbered(groups []int, count int) []string {
	names := make([]string, len(groups))
	for unit, group := range groups {
		names[unit] = strconv.Itoa(group)
	}
	numbers := make(map[string]string, count)
	for number, name := range m.byRows(names) {
		numbers[name] = strconv.Itoa(number)
	}
	for unit, name := range names {
		names[unit] = numbers[name]
	}
	return names
}

// WithSegments returns a copy of the model with a segment's name for each unit.
// If that only renames its segments, it remembers how they were made.
func (m *Model) WithSegments(names []string) (*Model, error) {
	if len(names) != len(m.hits) {
		return nil, fmt.Errorf("there are %d names for %d units: give every unit a segment", len(names), len(m.hits))
	}
	if unit := slices.Index(names, ""); unit >= 0 {
		return nil, fmt.Errorf("unit %d has no segment: give every unit one", unit)
	}
	var made SegmentOptions
	if slices.Equal(m.ranksOf(names), m.ranksOf(m.description.Segments)) {
		made = m.description.Settings.segmentOptions()
	}
	return m.withSegments(slices.Clone(names), made), nil
}

func (m *Model) withSegments(names []string, made SegmentOptions) *Model {
	segmented := *m
	segmented.description.Segments = names
	settings := &segmented.description.Settings
	settings.Segments = len(segmented.Segments())
	settings.Linkage = made.Linkage
	settings.Connected = made.Connected
	segmented.seal()
	return &segmented
}

// Segments returns the segments' names, most training rows first; nil if the
// model has none.
func (m *Model) Segments() []string { return m.byRows(m.description.Segments) }

// Clusters reports whether the model parts rows into a few groups: its segments or,
// for k-means without any, its units.
func (m *Model) Clusters() bool {
	return m.description.Segments != nil || m.description.Settings.Kind == KMeans
}

// groupOfUnits returns each unit's index in Segments or, if there are none, its own number.
func (m *Model) groupOfUnits() []int {
	if m.description.Segments == nil {
		return countTo(len(m.hits))
	}
	return m.ranksOf(m.description.Segments)
}

// groupCentres returns the mean of each group's prototypes, weighted by their rows.
func (m *Model) groupCentres(groupOf []int) [][]float32 {
	units := cluster.Points{Vectors: slices.Collect(slices.Chunk(m.prototypes, m.space.Width())), Weights: m.unitWeights()}
	for unit, weight := range units.Weights {
		// Units without rows count only in a group that has no others.
		units.Weights[unit] = cmp.Or(weight, 0x1p-60)
	}
	return units.Means(groupOf, slices.Max(groupOf)+1).Vectors
}

// byRows lists the names that the units bear, most training rows first.
func (m *Model) byRows(ofUnits []string) (names []string) {
	weights := m.unitWeights()
	rows := map[string]float64{}
	for unit, name := range ofUnits {
		if _, seen := rows[name]; !seen {
			names = append(names, name)
		}
		rows[name] += weights[unit]
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rows[b], rows[a]) })
	return names
}

// ranksOf returns the place of each unit's name in byRows.
func (m *Model) ranksOf(ofUnits []string) (ranks []int) {
	rank := map[string]int{}
	for at, name := range m.byRows(ofUnits) {
		rank[name] = at
	}
	for _, name := range ofUnits {
		ranks = append(ranks, rank[name])
	}
	return ranks
}
