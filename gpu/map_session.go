//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

var errNoPrototypes = errors.New("gpu: the prototypes have not been set")

// mapSession is one card's share of a map: some rows, numbered from 0 here, and
// all of the prototypes.
type mapSession struct {
	card  *card
	queue *driver.Queue
	spec  backend.MapSpec

	// opening gives the rows that are read as the session opens, and source those of a stream.
	opening, source *sharedSource
	firstRow, rows  int
	// Resident rows are all in the first chunk.
	chunks     [2]cardChunk
	pieces     [2]piece
	streamed   bool
	launchRows int
	// offsets is empty for rows of floats.
	offsets    driver.Buffer[float32]
	unitGroups driver.Buffer[int32]

	prototypes    driver.Buffer[float32]
	hasPrototypes bool

	// screen is nil if the search does without tensor cores.
	screen *screen
	search searchBuffers
	sums   rowSums
	update updateBuffers
	epoch  epochGraph
	// changes holds what another card hands to this one.
	changes changeBuffers
}

// OpenMap implements backend.Backend. Each card keeps a copy of its share of the
// rows if that fits, and otherwise reads them from their source on every pass.
func (b *Backend) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if min(spec.Rows, spec.Columns, spec.Units, spec.Groups) < 1 || spec.Units > math.MaxInt32/spec.Groups {
		return nil, fmt.Errorf("gpu: cannot make a map of %d units for %d rows of %d columns in %d groups",
			spec.Units, spec.Rows, spec.Columns, spec.Groups)
	}
	if err := cmp.Or(
		checkOptional("ByteOffsets", spec.ByteOffsets, spec.Columns),
		checkOptional("UnitGroups", spec.UnitGroups, spec.Units),
	); err != nil {
		return nil, err
	}
	source := &sharedSource{spec: spec}
	cards := b.cards[:min(len(b.cards), spec.Rows)]
	m := &sharedMap{}
	for i, c := range cards {
		m.shares = append(m.shares, c.newMapSession(source, spec.Rows*i/len(cards), spec.Rows*(i+1)/len(cards)))
	}
	// Several cards would keep moving a one-pass source back and forth.
	if len(cards) == 1 && spec.OnePass != nil {
		spec.Source = spec.OnePass
		spec.LastingChunks = false
		m.shares[0].opening = &sharedSource{spec: spec}
	}
	if err := m.each(func(_ int, s *mapSession) error { return s.open(ctx) }); err != nil {
		return nil, abandon(m, err)
	}
	if len(cards) == 1 {
		return m.shares[0], nil
	}
	return m, nil
}

func (c *card) newMapSession(source *sharedSource, first, end int) *mapSession {
	return &mapSession{
		card: c, queue: c.device.NewQueue(), spec: source.spec,
		opening: source, source: source, firstRow: first, rows: end - first, launchRows: c.launchRows, streamed: c.alwaysStreams,
	}
}

func (s *mapSession) open(ctx context.Context) (err error) {
	if s.screen, err = s.newScreen(); err != nil {
		return err
	}
	return withRoom(s.shrink, func() error { return s.load(ctx) })
}

func (s *mapSession) load(ctx context.Context) error {
	s.offsets.Set(s.queue, s.spec.ByteOffsets)
	s.unitGroups.Set(s.queue, s.spec.UnitGroups)
	s.prototypes.Resize(s.queue, s.spec.Units*s.spec.Columns)
	return s.loadRows(ctx)
}

func (s *mapSession) SetPrototypes(prototypes []float32) error {
	if err := checkLength("prototypes", len(prototypes), s.spec.Units*s.spec.Columns); err != nil {
		return err
	}
	s.prototypes.Write(s.queue, 0, prototypes)
	err := s.queue.Wait()
	s.hasPrototypes = err == nil
	return err
}

func (s *mapSession) Prototypes(dst []float32) error {
	if !s.hasPrototypes {
		return errNoPrototypes
	}
	if err := checkLength("prototypes", len(dst), s.spec.Units*s.spec.Columns); err != nil {
		return err
	}
	s.prototypes.Read(s.queue, dst)
	return s.queue.Wait()
}

func (s *mapSession) Close() error { return s.queue.Close() }
