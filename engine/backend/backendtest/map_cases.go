package backendtest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// mapCase is a small training problem. values always holds the rows as
// floats; bytes and offsets, if set, are how the device receives them.
type mapCase struct {
	name                  string
	rows, columns, groups int
	grid                  []int
	chunkRows             int

	values, prototypes    []float32
	bytes                 []uint8
	offsets               []float32
	rowGroups, unitGroups []int32
	weights               []int32
	measure               backend.Measure
}

func mapCases() []mapCase {
	normal := func(r *rand.Rand) float64 { return r.NormFloat64() }
	scaled := func(scale, offset float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 { return offset + scale*r.NormFloat64() }
	}
	lattice := func(r *rand.Rand) float64 { return float64(r.IntN(3)) }

	// Prototypes a few float32 steps apart: only the reference can order them.
	nearTies := mapCase{name: "near ties", rows: 70, columns: 41, groups: 2, grid: []int{5, 7}}.filled(normal)
	for i := nearTies.columns; i < len(nearTies.prototypes); i++ {
		base := nearTies.prototypes[i%nearTies.columns]
		nearTies.prototypes[i] = math.Float32frombits(math.Float32bits(base) + uint32(i*7%5))
	}
	identical := mapCase{name: "identical prototypes", rows: 9, columns: 3, groups: 1, grid: []int{30, 30}}.filled(normal)
	identical.prototypes = slices.Repeat(identical.prototypes[:3], 900)
	outlier := mapCase{name: "outlier", rows: 67, columns: 5, groups: 2, grid: []int{3, 3}}.filled(scaled(5, 0))
	outlier.values[7], outlier.prototypes[12] = 1e30, 1e30
	farUnit := mapCase{name: "one far prototype", rows: 50, columns: 9, groups: 2, grid: []int{20}}.filled(normal)
	farUnit.values[3], farUnit.prototypes[30] = 1e12, 1e12

	return []mapCase{
		mapCase{name: "ragged", rows: 331, columns: 37, groups: 3, grid: []int{10, 13}}.filled(normal),
		mapCase{name: "one of each", rows: 1, columns: 1, groups: 1, grid: []int{1}}.filled(normal),
		mapCase{name: "narrow", rows: 523, columns: 3, groups: 4, grid: []int{3, 4, 5}, chunkRows: 100}.filled(normal),
		mapCase{name: "wide", rows: 21, columns: 301, groups: 2, grid: []int{2, 9}, chunkRows: 7}.filled(normal),
		mapCase{name: "a row a chunk", rows: 19, columns: 16, groups: 5, grid: []int{4}, chunkRows: 1}.filled(normal),
		mapCase{name: "bytes", rows: 131, columns: 53, groups: 3, grid: []int{7, 7}, chunkRows: 50}.filledWithBytes(),
		mapCase{name: "exact ties", rows: 90, columns: 4, groups: 2, grid: []int{6, 11}}.filled(lattice),
		mapCase{name: "large offset", rows: 80, columns: 2, groups: 1, grid: []int{17}}.filled(scaled(1, 1e5)),
		mapCase{name: "near 1e20", rows: 33, columns: 10, groups: 2, grid: []int{2, 5}}.filled(scaled(1e20, 0)),
		mapCase{name: "near 1e-21", rows: 33, columns: 10, groups: 2, grid: []int{2, 5}}.filled(scaled(1e-21, 0)),
		mapCase{name: "near 1e-30", rows: 33, columns: 10, groups: 2, grid: []int{2, 5}}.filled(scaled(1e-30, 0)),
		nearTies, identical, outlier, farUnit,
	}
}

func (c mapCase) units() int {
	units := 1
	for _, length := range c.grid {
		units *= length
	}
	return units
}

func (c mapCase) row(i int) []float32 { return c.values[i*c.columns:][:c.columns] }

func (c mapCase) random() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(c.rows), uint64(c.columns)))
}

func (c mapCase) filled(draw func(*rand.Rand) float64) mapCase {
	r := c.random()
	c.values = generate(c.rows*c.columns, func() float32 { return float32(draw(r)) })
	c.prototypes = generate(c.units()*c.columns, func() float32 { return float32(draw(r)) })
	c.rowGroups = generate(c.rows, func() int32 { return r.Int32N(int32(c.groups)) })
	// The last of several groups has no unit, as unlabelled rows have none.
	c.unitGroups = generate(c.units(), func() int32 { return r.Int32N(max(1, int32(c.groups)-1)) })
	return c
}

func (c mapCase) filledWithBytes() mapCase {
	c = c.filled(func(r *rand.Rand) float64 { return 60 * r.NormFloat64() })
	r := c.random()
	c.offsets = generate(c.columns, func() float32 { return float32(r.IntN(256)) })
	c.bytes = generate(len(c.values), func() uint8 { return uint8(r.IntN(256)) })
	for i, b := range c.bytes {
		c.values[i] = float32(b) - c.offsets[i%c.columns]
	}
	return c
}

func generate[T any](n int, draw func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

func (c mapCase) spec() backend.MapSpec {
	all := backend.Chunk{Rows: c.rows, Bytes: c.bytes, Weights: c.weights}
	if c.bytes == nil {
		all.Floats = c.values
	}
	if c.groups > 1 {
		all.Groups = c.rowGroups
	}
	largest, spread := make([]float64, c.columns), make([]float64, c.columns)
	for j := range c.columns {
		sizes := make([]float64, c.rows)
		for i := range sizes {
			sizes[i] = math.Abs(float64(c.row(i)[j])) * float64(c.weight(i))
		}
		slices.Sort(sizes)
		largest[j], spread[j] = sizes[c.rows-1], sizes[c.rows/2]
	}
	return backend.MapSpec{
		Source: backend.Resident{All: all, ChunkRows: c.chunkRows},
		Rows:   c.rows, Columns: c.columns, ByteOffsets: c.offsets,
		Units: c.units(), Groups: c.groups, UnitGroups: c.unitGroups,
		FixedPoint: exact.NewFixedPoint(c.rows, largest, spread), Measure: c.measure, Weighted: c.weights != nil,
	}
}

// operators returns one of each form, with zeros among the weights.
func (c mapCase) operators() []backend.Operator {
	r := c.random()
	weight := func() float64 { return max(0, r.Float64()-0.25) }
	stencil := &backend.Stencil{Extent: [3]int32{1, 1, 1}}
	var axes [][]float64
	for axis, length := range c.grid {
		axes = append(axes, append([]float64{1}, generate(length-1, weight)...))
		stencil.Extent[axis] = int32(length)
	}
	for unit := range c.units() {
		stencil.Positions = append(stencil.Positions, c.position(unit))
	}
	stencil.Weights = generate(c.units(), weight)
	groupWeights := generate(c.groups*c.units(), weight)
	return []backend.Operator{
		{Axes: axes, GroupWeights: groupWeights},
		{},
		{Stencil: stencil, GroupWeights: groupWeights},
		{Axes: axes},
		{GroupWeights: groupWeights},
	}
}

func (c mapCase) position(unit int) (position [3]int32) {
	for axis := len(c.grid) - 1; axis >= 0; axis-- {
		position[axis] = int32(unit % c.grid[axis])
		unit /= c.grid[axis]
	}
	return position
}
