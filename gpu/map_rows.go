//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// Rows reach a card in pieces, two of which are pinned on the host. Pinning is
// slow, so rows that go up only once take smaller pieces than a stream.
const streamBytes, uploadBytes = 64 << 20, 4 << 20

// cardChunk is some rows on a card: all of a session's, or one launch's.
type cardChunk struct {
	cells  driver.Buffer[uint8]
	groups driver.Buffer[int32]
	// For a screen: the rows in packed form, unless cells will do, and their terms.
	packed driver.Buffer[uint8]
	terms  driver.Buffer[[2]float64]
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
	// Rows that are all in one group leave these zeros.
	onCard.groups.Fill(s.queue, rows, 0)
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
	if err := s.upload(ctx, onCard); err != nil {
		return err
	}
	if s.screen != nil {
		s.screen.packRows(onCard, s.rows)
	}
	return q.Wait()
}

// upload sends all the rows. The host fills one piece while the other travels.
func (s *mapSession) upload(ctx context.Context, onCard *cardChunk) error {
	q := s.queue
	pieceRows := max(1, min(s.rows, s.launchRows, uploadBytes/s.rowBytes()))
	for i := range min(2, ceilDiv(s.rows, pieceRows)) {
		s.reservePiece(&s.pieces[i], pieceRows)
	}
	if err := q.Wait(); err != nil {
		return err
	}
	for first := 0; first < s.rows; first += pieceRows {
		piece := &s.pieces[first/pieceRows%2]
		rows := min(pieceRows, s.rows-first)
		if err := cmp.Or(s.fillPiece(piece, s.opening, launch{end: rows, at: first}), q.Wait(), ctx.Err()); err != nil {
			return err
		}
		s.sendPiece(piece, onCard, first, rows)
	}
	err := q.Wait()
	s.freePieces()
	return err
}

func (s *mapSession) readRows(from *sharedSource, first, end int, use func(at int, chunk backend.Chunk)) error {
	return from.read(s.firstRow+first, s.firstRow+end, use)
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
	}
	s.freePieces()
	s.update.freeSheets(q)
	s.search.free(q)
	if !s.streamed {
		s.card.notice(fmt.Sprintf("the rows do not fit on cuda:%d, so each pass streams them to it", s.card.number))
	}
	s.streamed = true
	s.launchRows = max(1, min(s.launchRows/2, s.rows/4, streamBytes/s.rowBytes()))
	return true
}

// launches cuts up a batch, or if that is nil all the rows.
func (s *mapSession) launches(batch []int) (launches []launch) {
	rows := s.rows
	if batch != nil {
		rows = len(batch)
	}
	for first := 0; first < rows; first += s.launchRows {
		end := min(rows, first+s.launchRows)
		l := launch{first: first, end: end, onCard: &s.chunks[0], at: first, batch: optionalRange(batch, first, end)}
		// The numbers of consecutive rows need not be sent.
		if l.batch != nil && isConsecutive(l.batch) {
			l.at = l.batch[0]
			l.batch = nil
		}
		launches = append(launches, l)
	}
	return launches
}

func isConsecutive(rows []int) bool {
	for i, row := range rows {
		if row != rows[0]+i {
			return false
		}
	}
	return true
}

// eachLaunch works through a batch, or if that is nil through all rows. It stops
// at a failure, or when the context ends.
func (s *mapSession) eachLaunch(ctx context.Context, batch []int, work rowWork) error {
	launches := s.launches(batch)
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
			s.reservePiece(&s.pieces[i], l.rows())
		}
	}
	for turn := range len(launches) + 2 {
		if err := cmp.Or(q.Wait(), ctx.Err()); err != nil {
			return err
		}
		if sent := turn - 1; sent >= 0 && sent < len(launches) {
			s.sendPiece(&s.pieces[sent%2], launches[sent].onCard, 0, launches[sent].rows())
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
			if err := s.fillPiece(&s.pieces[turn%2], s.source, launches[turn]); err != nil {
				return cmp.Or(err, q.Wait())
			}
		}
		if turn >= 2 {
			work.finish(arrived)
		}
	}
	return q.Wait()
}
