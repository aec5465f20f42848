package stm

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/simd"
)

// Model is a trained map. It holds no device and never changes, so goroutines
// may share it.
type Model struct {
	description description
	space       *rows.Space
	// prototypes, and refined if there is such a copy, are in that space.
	prototypes, refined []float32

	hits          []int64
	meanDistances []float64
	// labels and purities are nil without classes; regions, without their anchors.
	labels, regions []int32
	// refinedLabels is nil unless the refined prototypes' rows outvote some labels.
	refinedLabels []int32
	purities      []float64
	quantiles     quantile.Table
	// values holds the number that each unit predicts, and targets describes its rows'. Both are nil without a target.
	values  []float64
	targets []moments
	// record is nil unless the map was updated, or laid out by a target.
	record *record

	checksum func() string
	// kernels are those of the default CPU, whichever backend trained the model.
	kernels *simd.Kernels
	// lengths returns each prototype's squared length, for a sparse map.
	lengths func() []float64
	// mappers holds a *rows.Mapper for each goroutine that predicts single rows.
	mappers *sync.Pool
}

// Unit describes one unit by the training rows that it wins.
type Unit struct {
	// Point is nil without a grid. X and Y are where the unit is drawn: to the
	// right and downwards, with layers side by side.
	Point Point
	X, Y  float64
	// Hits counts each row for its weight, rounded.
	Hits int
	// MeanDistance is NaN without hits.
	MeanDistance float64
	// Label is the majority of the unit's rows. Without rows it is the nearest
	// anchor's or prototype's; in an LVQ it is the unit's own class, unless its
	// rows outvote that.
	Label string
	// Purity is the share of the unit's labelled rows that bear Label, or NaN.
	Purity  float64
	Segment string
	// Value is the number that the unit predicts; 0 without a target.
	Value float64 `json:",omitempty"`
}

// Settings returns the model's Config, with every default resolved.
func (m *Model) Settings() Config { return m.description.Settings.saved() }

// saved returns a copy of the settings that shares nothing and holds no device.
func (c Config) saved() Config {
	c.Prototypes, c.Operator, c.Backend, c.Progress, c.Notice = nil, nil, nil, nil, nil
	c.StepProgress = nil
	c.Assessed = nil
	c.Refits = 0
	c.Pipeline = nil
	c.Init = nil
	c.Trainer = nil
	c.Encoder = slices.Clone(c.Encoder)
	if c.Jitter != nil {
		c.Jitter = new(*c.Jitter)
	}
	c.AllowEmptyUnits = false
	c.Checkpoint, c.Resume = "", ""
	if c.Sigma != nil {
		c.Sigma = new(*c.Sigma)
	}
	if c.Rate != nil {
		c.Rate = new(*c.Rate)
	}
	c.Preparation = prepare.CloneSettings(c.Preparation)
	c.ClassWeights = maps.Clone(c.ClassWeights)
	c.Anchors = maps.Clone(c.Anchors)
	for label, point := range c.Anchors {
		c.Anchors[label] = slices.Clone(point)
	}
	return c
}

// Schema describes the columns that the model takes. Its slices must not be written to.
func (m *Model) Schema() dataset.Schema { return m.space.Pipeline.Schema() }

// Pipeline returns the model's fitted preparation.
func (m *Model) Pipeline() *prepare.Pipeline { return m.space.Pipeline }

// AllLabelled reports whether every training row had a label, so that a unit's
// purity is a share of its hits. The first release did not record this.
func (m *Model) AllLabelled() bool { return m.description.AllLabelled }

// HasOwnOperator reports whether a Config.Operator trained the map.
func (m *Model) HasOwnOperator() bool { return m.description.OwnOperator }

// Updates counts the times that the map has learnt from further rows.
func (m *Model) Updates() int { return m.description.Updates }

// Features names the columns of the scaled space.
func (m *Model) Features() []string { return slices.Clone(m.space.Pipeline.Features()) }

// Classes returns the training rows' labels, sorted; nil if they had none.
func (m *Model) Classes() []string { return slices.Clone(m.description.Classes) }

// History returns how training went.
func (m *Model) History() History {
	history := m.description.History
	history.Errors = slices.Clone(history.Errors)
	return history
}

// Checksum identifies the model: it is the one in its saved file.
func (m *Model) Checksum() string { return m.checksum() }

// Prototypes returns each unit's prototype in the original columns and units.
func (m *Model) Prototypes() [][]float64 { return m.eachPrototype(m.space.Original) }

// ScaledPrototypes returns them in the scaled space, where winners are found.
func (m *Model) ScaledPrototypes() [][]float64 { return m.eachPrototype(m.space.Features) }

func (m *Model) eachPrototype(convert func([]float64) []float64) [][]float64 {
	prototypes := make([][]float64, len(m.hits))
	for unit := range prototypes {
		prototypes[unit] = convert(rows.Converted[float64](m.prototype(unit)))
	}
	return prototypes
}

func (m *Model) prototype(unit int) []float32 {
	return m.prototypes[unit*m.space.Width():][:m.space.Width()]
}

// Units describes every unit, in order.
func (m *Model) Units() []Unit {
	units := make([]Unit, len(m.hits))
	for index, hits := range m.hits {
		unit := Unit{Hits: int(hits), MeanDistance: math.NaN(), Label: m.label(index), Purity: math.NaN(), Segment: m.segment(index), Value: m.value(index)}
		if hits > 0 {
			unit.MeanDistance = m.meanDistances[index]
		}
		if hits > 0 && m.purities != nil {
			unit.Purity = m.purities[index]
		}
		if g, ok := m.grid(); ok {
			at := g.unitPlace(index)
			unit.Point = g.Point(index)
			unit.X = at[1] + at[2]*float64(g.Columns+1)
			unit.Y = at[0]
			if g.Hex {
				unit.Y *= math.Sqrt(hexRowHeightSquared)
			}
		}
		units[index] = unit
	}
	return units
}

// UMatrix returns each unit's mean distance to the units that share a side with it.
func (m *Model) UMatrix() ([]float64, error) {
	g, err := m.needGrid("a U-matrix")
	if err != nil {
		return nil, err
	}
	heights := make([]float64, len(m.hits))
	ruler := m.kernels.NewRuler(m.space.Measure(false))
	for unit := range heights {
		ruler.From(m.prototype(unit))
		sides := g.sides(unit)
		for _, other := range sides {
			heights[unit] += m.space.Distance(ruler.To(m.prototype(other)))
		}
		heights[unit] /= float64(max(1, len(sides)))
	}
	return heights, nil
}

func (m *Model) grid() (Grid, bool) {
	return m.description.Settings.Grid, m.description.Settings.onGrid()
}

func (m *Model) needGrid(purpose string) (Grid, error) {
	g, ok := m.grid()
	if !ok {
		return g, fmt.Errorf("%s needs a grid, which a %s model lacks: train a SOM or an STM", purpose, m.description.Settings.Kind)
	}
	return g, nil
}

func (m *Model) label(unit int) string {
	if m.labels == nil {
		return ""
	}
	return m.description.Classes[m.labels[unit]]
}

// answers holds the class that each unit gives a row.
func (m *Model) answers() []int32 {
	if m.refinedLabels != nil {
		return m.refinedLabels
	}
	return m.labels
}

func (m *Model) segment(unit int) string {
	if m.description.Segments == nil {
		return ""
	}
	return m.description.Segments[unit]
}
