//go:build gpu && cgo

package gpu

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// piece is some rows on their way to a card, in pinned memory of the host.
type piece struct {
	cells  driver.Staging[uint8]
	groups driver.Staging[int32]
}

func (s *mapSession) reservePiece(p *piece, rows int) {
	p.cells.Reserve(s.queue, rows*s.rowBytes())
	if s.spec.Groups > 1 {
		p.groups.Reserve(s.queue, rows)
	}
}

func (s *mapSession) freePieces() {
	for i := range s.pieces {
		s.pieces[i].cells.Free(s.queue)
		s.pieces[i].groups.Free(s.queue)
	}
}

// fillPiece reads a launch's rows from a source.
func (s *mapSession) fillPiece(p *piece, from *sharedSource, l launch) error {
	cells, groups := p.cells.Values(), p.groups.Values()
	clear(groups)
	put := func(at int, chunk backend.Chunk) {
		copy(cells[at*s.rowBytes():], cellBytes(chunk))
		if s.spec.Groups > 1 {
			copy(groups[at:], chunk.Groups)
		}
	}
	if l.batch == nil {
		return s.readRows(from, l.at, l.at+l.rows(), put)
	}
	for at, row := range l.batch {
		if err := s.readRows(from, row, row+1, func(_ int, chunk backend.Chunk) { put(at, chunk) }); err != nil {
			return err
		}
	}
	return nil
}

// sendPiece starts to copy some rows to a chunk, from its row first on.
func (s *mapSession) sendPiece(p *piece, onCard *cardChunk, first, rows int) {
	p.cells.Send(s.queue, &onCard.cells, first*s.rowBytes(), rows*s.rowBytes())
	if s.spec.Groups > 1 {
		p.groups.Send(s.queue, &onCard.groups, first, rows)
	}
}
