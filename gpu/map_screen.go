//go:build gpu && cgo

package gpu

import (
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// form is how tensor cores see a map's values: see kernels/packed.cuh.
type form struct {
	name                     string
	valueBytes, linesPerUnit int
}

var (
	bytesForm  = form{name: "bytes", valueBytes: 1, linesPerUnit: 2}
	halvesForm = form{name: "halves", valueBytes: 2, linesPerUnit: 1}
)

// tile is the rows, and the lines of packed prototypes, that a block multiplies.
type tile struct{ rows, lines int }

func (t tile) String() string { return fmt.Sprintf("%dx%d", t.rows, t.lines) }

// tiles are those of kernels/screen_units.cu, the default first.
var tiles = []tile{{128, 128}, {64, 128}, {128, 256}}

const plainSearch = "plain"

// Searches lists the values of Options.Search: "plain" for float32 arithmetic,
// and then the tile sizes of the search on tensor cores. Tuning may change those,
// so a program should take them from here.
func Searches() []string {
	names := []string{plainSearch}
	for _, t := range tiles {
		names = append(names, t.String())
	}
	return names
}

const (
	// A packed row is whole pieces, and a line of prototypes whole slices.
	pieceBytes, sliceBytes = 16, 64
	// Under these, a tile would be mostly padding.
	leastScreenColumns, leastScreenUnits = 16, 16
	// Within these, the kernels' integers cannot overflow and their bound holds.
	mostScreenColumns, mostScreenUnits, largestScreenOffset = 1 << 14, 1 << 24, 1 << 16
)

// screen narrows a session's candidates on tensor cores.
type screen struct {
	session *mapSession
	form    form
	tile    tile
	// scale brings floats into the range of float16.
	scale float64

	lines  driver.Buffer[uint8]
	biases driver.Buffer[float32]
	limits driver.Buffer[[2]float64]
	// estimates is empty but in the self-check.
	estimates driver.Buffer[[2]float64]
}

// newScreen returns nil if the plain search suits the session better.
func (s *mapSession) newScreen() (*screen, error) {
	spec, f := s.spec, halvesForm
	if spec.ByteOffsets != nil {
		f = bytesForm
	}
	t, checked := s.card.tiles[f]
	worthwhile := s.card.alwaysScreens || spec.Columns >= leastScreenColumns && spec.Units >= leastScreenUnits
	inRange := spec.Columns <= mostScreenColumns && spec.Units <= mostScreenUnits &&
		!slices.ContainsFunc(spec.ByteOffsets, func(offset float32) bool { return max(offset, -offset) > largestScreenOffset })
	if !checked || !worthwhile || !inRange {
		return nil, nil
	}
	if f == bytesForm {
		return &screen{session: s, form: f, tile: t, scale: 1}, nil
	}
	scale, err := s.halfScale()
	return &screen{session: s, form: f, tile: t, scale: scale}, err
}

// halfScale returns the power of two that takes a typical row's largest value
// to about 16, in the middle of float16's range. A poor guess costs only time.
func (s *mapSession) halfScale() (float64, error) {
	const sampleRows = 256
	var sizes []float32
	err := s.readRows(s.opening, 0, min(s.rows, sampleRows), func(_ int, chunk backend.Chunk) {
		for row := range slices.Chunk(chunk.Floats, s.spec.Columns) {
			if size := max(slices.Max(row), -slices.Min(row)); size > 0 {
				sizes = append(sizes, size)
			}
		}
	})
	if len(sizes) == 0 {
		return 1, err
	}
	slices.Sort(sizes)
	_, exponent := math.Frexp(float64(sizes[len(sizes)/2]))
	return math.Ldexp(16, -exponent), err
}

func screenKernel(f form, t tile) string { return fmt.Sprintf("screen_%s_%v", f.name, t) }

func (c *screen) kernel() string { return screenKernel(c.form, c.tile) }

func (c *screen) rowStride() int {
	return roundUp(c.session.spec.Columns*c.form.valueBytes, pieceBytes)
}

// usesCells says that the rows are already in packed form.
func (c *screen) usesCells() bool {
	return c.form == bytesForm && c.rowStride() == c.session.spec.Columns
}

func (c *screen) reserveRows(onCard *cardChunk, rows int) {
	onCard.terms.Resize(c.session.queue, rows)
	if !c.usesCells() {
		onCard.packed.Resize(c.session.queue, rows*c.rowStride())
	}
}

func (c *screen) packRows(onCard *cardChunk, rows int) {
	s := c.session
	s.queue.Launch("pack_rows", teamBlocks(rows),
		&onCard.cells, &s.offsets, s.spec.Columns, rows, c.scale, c.rowStride(), &onCard.packed, &onCard.terms)
}

func (c *screen) packPrototypes() {
	s, q := c.session, c.session.queue
	lines, stride := roundUp(s.spec.Units*c.form.linesPerUnit, c.tile.lines), roundUp(c.rowStride(), sliceBytes)
	slots := lines / c.form.linesPerUnit
	c.lines.Resize(q, lines*stride)
	c.biases.Resize(q, slots)
	c.limits.Fill(q, 1, 0)
	q.Launch("pack_prototypes", teamBlocks(slots),
		&s.prototypes, s.spec.Units, &s.offsets, s.spec.Columns, c.scale, slots, stride, &c.lines, &c.biases, &c.limits)
}

// run writes each row's candidates, or else lists it as crowded.
func (c *screen) run(l launch, wantRunnersUp bool) {
	s := c.session
	q := c.session.queue
	b := &c.session.search
	packed := &l.onCard.packed
	if c.usesCells() {
		packed = &l.onCard.cells
	}
	b.crowded.Resize(q, l.rows())
	b.crowdedCount.Fill(q, 1, 0)
	q.Launch(c.kernel(), ceilDiv(l.rows(), c.tile.rows),
		packed, &l.onCard.terms, c.rowStride(), s.spec.Columns, &b.batch, l.at, l.rows(),
		&c.lines, &c.biases, &c.limits, s.spec.Units, &l.onCard.groups, &s.unitGroups, &b.groupScopes,
		wantRunnersUp, &b.candidates, &b.crowded, &b.crowdedCount, &c.estimates)
}
