//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// streamBytes caps a streamed chunk, of which two are pinned on the host.
const streamBytes = 64 << 20

// cardChunk is some rows on a card: all of a session's, or one launch's.
type cardChunk struct {
	cells  driver.Buffer[uint8]
	groups driver.Buffer[int32]
	// For a screen: the rows in packed form, unless cells will do, and their terms.
	packed driver.Buffer[uint8]
	terms  driver.Buffer[[2]float64]

	// A streamed chunk passes through this pinned memory of the host.
	stagedCells  driver.Staging[uint8]
	stagedGroups driver.Staging[int32]
}

// launch is the rows first to end of a pass or a batch. They are the given rows
// of the chunk, or else lie one after another from at.
type launch struct {
	first, end int
	onCard     *cardChunk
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

func (s *mapSession) reserve(onCard *cardChunk, rows int) {
	onCard.cells.Resize(s.queue, rows*s.rowBytes())
	onCard.groups.Resize(s.queue, rows)
	if s.screen != nil {
		s.screen.reserveRows(onCard, rows)
	}
}

// loadRows makes the rows resident, unless they are to be streamed.
func (s *mapSession) loadRows(ctx context.Context) error {
	q, onCard := s.queue, &s.chunks[0]
	if s.streamed {
		return q.Wait()
	}
	s.reserve(onCard, s.rows)
	onCard.groups.Fill(q, s.rows, 0)
	for first := 0; first < s.rows; first += s.launchRows {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil {
			return err
		}
		err := s.readRows(first, min(s.rows, first+s.launchRows), func(at int, chunk backend.Chunk) {
			onCard.cells.Write(q, (first+at)*s.rowBytes(), cellBytes(chunk))
			onCard.groups.Write(q, first+at, chunk.Groups)
		})
		if err != nil {
			return err
		}
	}
	if s.screen != nil {
		s.screen.packRows(onCard, s.rows)
	}
	return q.Wait()
}

func (s *mapSession) readRows(first, end int, use func(at int, chunk backend.Chunk)) error {
	return s.source.read(s.firstRow+first, s.firstRow+end, use)
}

// shrink makes room: it streams resident rows, and halves a stream's chunks.
func (s *mapSession) shrink() bool {
	if s.streamed && s.launchRows == 1 {
		return false
	}
	q := s.queue
	for i := range s.chunks {
		onCard := &s.chunks[i]
		onCard.cells.Free(q)
		onCard.groups.Free(q)
		onCard.packed.Free(q)
		onCard.terms.Free(q)
		onCard.stagedCells.Free(q)
		onCard.stagedGroups.Free(q)
	}
	s.search.free(q)
	if !s.streamed {
		s.card.notice(fmt.Sprintf("the rows do not fit on cuda:%d, so each pass streams them to it", s.card.number))
	}
	s.streamed = true
	s.launchRows = max(1, min(s.launchRows/2, s.rows/4, streamBytes/s.rowBytes()))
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
		launches = append(launches, launch{first: first, end: end, onCard: &s.chunks[0], at: first, batch: optionalRange(batch, first, end)})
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
// sent and the card computes on the third. They take the two chunks in turn.
func (s *mapSession) stream(ctx context.Context, launches []launch, work rowWork) error {
	q := s.queue
	for i := range launches {
		l := &launches[i]
		l.onCard = &s.chunks[i%2]
		if i < 2 {
			s.reserve(l.onCard, l.rows())
			l.onCard.stagedCells.Reserve(q, l.rows()*s.rowBytes())
			l.onCard.stagedGroups.Reserve(q, l.rows())
		}
	}
	for turn := range len(launches) + 2 {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil {
			return err
		}
		if sent := turn - 1; sent >= 0 && sent < len(launches) {
			l := launches[sent]
			l.onCard.stagedCells.Send(q, &l.onCard.cells, l.rows()*s.rowBytes())
			l.onCard.stagedGroups.Send(q, &l.onCard.groups, l.rows())
		}
		var arrived launch
		if turn >= 2 {
			arrived = launches[turn-2]
			arrived.at, arrived.batch = 0, nil
			if s.screen != nil {
				s.screen.packRows(arrived.onCard, arrived.rows())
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
	cells, groups := l.onCard.stagedCells.Values(), l.onCard.stagedGroups.Values()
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
