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

type mapSession struct {
	spec  backend.MapSpec
	queue *driver.Queue

	// The rows are floats, or else bytes and offsets.
	floats, offsets       driver.Buffer[float32]
	bytes                 driver.Buffer[uint8]
	rowGroups, unitGroups driver.Buffer[int32]

	prototypes    driver.Buffer[float32]
	hasPrototypes bool

	search searchBuffers
	sums   cellSums
	update updateBuffers
}

// OpenMap implements backend.Backend. It copies every row to the card.
func (b *Backend) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if min(spec.Rows, spec.Columns, spec.Units, spec.Groups) < 1 || spec.Units > math.MaxInt32 {
		return nil, fmt.Errorf("gpu: cannot make a map of %d units for %d rows of %d columns in %d groups",
			spec.Units, spec.Rows, spec.Columns, spec.Groups)
	}
	if err := cmp.Or(
		checkOptional("ByteOffsets", spec.ByteOffsets, spec.Columns),
		checkOptional("UnitGroups", spec.UnitGroups, spec.Units),
	); err != nil {
		return nil, err
	}
	s := &mapSession{spec: spec, queue: b.device.NewQueue()}
	if err := s.loadRows(ctx); err != nil {
		return nil, abandon(s.queue, err)
	}
	return s, nil
}

func (s *mapSession) holdsBytes() bool { return s.spec.ByteOffsets != nil }

// cells is the first argument of a kernel that reads rows.
func (s *mapSession) cells() driver.Address {
	if s.holdsBytes() {
		return s.bytes.At(0)
	}
	return s.floats.At(0)
}

func (s *mapSession) loadRows(ctx context.Context) error {
	q, rows, columns := s.queue, s.spec.Rows, s.spec.Columns
	if s.holdsBytes() {
		s.bytes.Resize(q, rows*columns)
	} else {
		s.floats.Resize(q, rows*columns)
	}
	s.offsets.Set(q, s.spec.ByteOffsets)
	s.unitGroups.Set(q, s.spec.UnitGroups)
	s.rowGroups.Fill(q, rows, 0)
	for first := 0; ; {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil || first == rows {
			return err
		}
		chunk, err := s.spec.Source.Chunk(first)
		if err != nil {
			return err
		}
		if err := s.checkChunk(first, chunk); err != nil {
			return err
		}
		if s.holdsBytes() {
			s.bytes.Write(q, first*columns, chunk.Bytes)
		} else {
			s.floats.Write(q, first*columns, chunk.Floats)
		}
		s.rowGroups.Write(q, first, chunk.Groups)
		first += chunk.Rows
	}
}

func (s *mapSession) checkChunk(first int, chunk backend.Chunk) error {
	if chunk.Rows < 1 || first+chunk.Rows > s.spec.Rows {
		return fmt.Errorf("gpu: the source gave %d rows from row %d of %d", chunk.Rows, first, s.spec.Rows)
	}
	values := len(chunk.Floats)
	if s.holdsBytes() {
		values = len(chunk.Bytes)
	}
	return cmp.Or(
		checkLength("a chunk", values, chunk.Rows*s.spec.Columns),
		checkIndices("group", chunk.Groups, s.spec.Groups),
	)
}

func (s *mapSession) SetPrototypes(prototypes []float32) error {
	if err := checkLength("prototypes", len(prototypes), s.spec.Units*s.spec.Columns); err != nil {
		return err
	}
	s.prototypes.Set(s.queue, prototypes)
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
