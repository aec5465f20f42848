//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// streamBytes caps a streamed block, of which two are pinned on the host.
const streamBytes = 64 << 20

// rowBlock is some rows on a card: all of a session's, or one launch's.
type rowBlock struct {
	cells  driver.Buffer[uint8]
	groups driver.Buffer[int32]
	// For a screen: the rows in packed form, unless cells will do, and their terms.
	packed driver.Buffer[uint8]
	terms  driver.Buffer[[2]float64]

	// A streamed block's way in.
	stagedCells  driver.Staging[uint8]
	stagedGroups driver.Staging[int32]
}

// launch is the rows first to end of a pass or a batch. They are the given rows
// of the block, or else lie one after another from at.
type launch struct {
	first, end int
	block      *rowBlock
	at         int
	batch      []int
}

func (l launch) rows() int { return l.end - l.first }

// rowWork is done to each launch. start must not wait for the card, so that the
// host can fetch more rows before finish.
type rowWork struct{ start, finish func(launch) }

func (s *mapSession) rowBytes() int {
	if s.spec.ByteOffsets != nil {
		return s.spec.Columns
	}
	return 4 * s.spec.Columns
}

func (s *mapSession) reserve(block *rowBlock, rows int) {
	block.cells.Resize(s.queue, rows*s.rowBytes())
	block.groups.Resize(s.queue, rows)
	if s.screen != nil {
		s.screen.reserveRows(block, rows)
	}
}

// loadRows makes the rows resident, unless they are to be streamed.
func (s *mapSession) loadRows(ctx context.Context) error {
	q, block := s.queue, &s.blocks[0]
	if s.streamed {
		return q.Wait()
	}
	s.reserve(block, s.rows)
	block.groups.Fill(q, s.rows, 0)
	for first := 0; first < s.rows; first += s.launchRows {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil {
			return err
		}
		err := s.readRows(first, min(s.rows, first+s.launchRows), func(at int, chunk backend.Chunk) {
			block.cells.Write(q, (first+at)*s.rowBytes(), cellBytes(chunk))
			block.groups.Write(q, first+at, chunk.Groups)
		})
		if err != nil {
			return err
		}
	}
	if s.screen != nil {
		s.screen.packRows(block, s.rows)
	}
	return q.Wait()
}

func (s *mapSession) readRows(first, end int, use func(at int, chunk backend.Chunk)) error {
	return s.source.read(s.firstRow+first, s.firstRow+end, use)
}

// shrink makes room: it streams resident rows, and halves a stream's blocks.
func (s *mapSession) shrink() bool {
	if s.streamed && s.launchRows == 1 {
		return false
	}
	q := s.queue
	for i := range s.blocks {
		block := &s.blocks[i]
		block.cells.Free(q)
		block.groups.Free(q)
		block.packed.Free(q)
		block.terms.Free(q)
		block.stagedCells.Free(q)
		block.stagedGroups.Free(q)
	}
	s.search.free(q)
	if !s.streamed {
		s.card.notice(fmt.Sprintf("the rows do not fit on cuda:%d, so each pass streams them to it", s.card.number))
	}
	s.streamed, s.launchRows = true, max(1, min(s.launchRows/2, s.rows/4, streamBytes/s.rowBytes()))
	return true
}

// eachLaunch works through a batch, or if that is nil through all rows. It stops
// at a failure, or when the context ends.
func (s *mapSession) eachLaunch(ctx context.Context, batch []int, work rowWork) error {
	rows := s.rows
	if batch != nil {
		rows = len(batch)
	}
	var launches []launch
	for first := 0; first < rows; first += s.launchRows {
		end := min(rows, first+s.launchRows)
		launches = append(launches, launch{first: first, end: end, block: &s.blocks[0], at: first, batch: part(batch, first, end)})
	}
	if s.streamed {
		return s.stream(ctx, launches, work)
	}
	for _, l := range launches {
		if err := cmp.Or(s.queue.Wait(), ctx.Err()); err != nil {
			return err
		}
		work.start(l)
		work.finish(l)
	}
	return s.queue.Wait()
}

// stream keeps three launches under way: the host stages one while the next is
// sent and the card computes on the third. They take the two blocks in turn.
func (s *mapSession) stream(ctx context.Context, launches []launch, work rowWork) error {
	q := s.queue
	for i := range launches {
		l := &launches[i]
		l.block = &s.blocks[i%2]
		if i < 2 {
			s.reserve(l.block, l.rows())
			l.block.stagedCells.Reserve(q, l.rows()*s.rowBytes())
			l.block.stagedGroups.Reserve(q, l.rows())
		}
	}
	for turn := range len(launches) + 2 {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil {
			return err
		}
		if sent := turn - 1; sent >= 0 && sent < len(launches) {
			l := launches[sent]
			l.block.stagedCells.Send(q, &l.block.cells, l.rows()*s.rowBytes())
			l.block.stagedGroups.Send(q, &l.block.groups, l.rows())
		}
		var arrived launch
		if turn >= 2 {
			arrived = launches[turn-2]
			arrived.at, arrived.batch = 0, nil
			if s.screen != nil {
				s.screen.packRows(arrived.block, arrived.rows())
			}
			work.start(arrived)
		}
		if turn < len(launches) {
			if err := s.stage(launches[turn]); err != nil {
				return cmp.Or(err, q.Wait())
			}
		}
		if turn >= 2 {
			work.finish(arrived)
		}
	}
	return q.Wait()
}

func (s *mapSession) stage(l launch) error {
	cells, groups := l.block.stagedCells.Values(), l.block.stagedGroups.Values()
	clear(groups[:l.rows()])
	put := func(at int, chunk backend.Chunk) {
		copy(cells[at*s.rowBytes():], cellBytes(chunk))
		copy(groups[at:], chunk.Groups)
	}
	if l.batch == nil {
		return s.readRows(l.first, l.end, put)
	}
	for at, row := range l.batch {
		if err := s.readRows(row, row+1, func(_ int, chunk backend.Chunk) { put(at, chunk) }); err != nil {
			return err
		}
	}
	return nil
}
