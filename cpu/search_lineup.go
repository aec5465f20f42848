package cpu

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

// lineupSearch is for few units or few columns. One kernel gives each row its winner,
// and a margin: how much farther the next unit is. Later passes skip a row until the
// prototypes have drifted by that much (Hamerly, 2010).
type lineupSearch struct {
	session *mapSession
	lineup  *simd.Lineup
	// packed is the version of the prototypes in the lineup, and usable says that it took them.
	packed  int
	usable  bool
	workers []*lineupWorker
	// carried is nil until a pass keeps it.
	carried *margins
}

// margins is what a lineupSearch carries between passes.
type margins struct {
	drift
	// winners and left hold a value for each row. Its winner stands while the margin left is above 0.
	winners []int32
	left    []float32
	// losses holds what the last drift takes from the margin of each unit's rows.
	losses []float32
}

type lineupWorker struct {
	ranker *simd.Ranker
	// listed holds the rows to rank, and doubtful those that got no margin.
	listed, doubtful []int32
	// unkept takes the margins of a pass that carries none.
	unkept []float32
	// widened and inOrder serve rows of bytes.
	widened []float32
	inOrder []int32
	// doubts is the doubtful rows as a block of their own.
	doubts *block
}

func newLineupSearch(s *mapSession) *lineupSearch {
	return &lineupSearch{session: s, lineup: s.kernels.NewLineup(s.Units, s.Columns), workers: make([]*lineupWorker, s.threads)}
}

// pack reports whether the lineup can hold the prototypes.
func (l *lineupSearch) pack() bool {
	s := l.session
	if l.packed != s.version {
		l.usable = l.lineup.Pack(s.prototypes)
		l.packed = s.version
	}
	return l.usable
}

// prepare follows pack, and comes before each pass.
func (l *lineupSearch) prepare(ctx context.Context, p pass) error {
	s := l.session
	if l.carried == nil && p.keeps {
		l.carried = &margins{winners: buffer.Large[int32](s.Rows), left: buffer.Large[float32](s.Rows), losses: make([]float32, s.Units)}
	}
	if l.carried == nil || p.batch != nil {
		return nil
	}
	if err := l.carried.measure(ctx, s); err != nil {
		return err
	}
	l.carried.findLosses()
	return nil
}

// findLosses assumes the worst: that the winner moved away, and the fastest other unit came closer.
func (m *margins) findLosses() {
	var fastest, second float64
	for _, moved := range m.moved {
		second = max(second, min(fastest, moved))
		fastest = max(fastest, moved)
	}
	for unit, moved := range m.moved {
		other := fastest
		if moved == fastest {
			other = second
		}
		m.losses[unit] = float32(moved + other)
	}
}

// blockRows is large, so that the few rows that are not skipped still fill their tiles.
func (l *lineupSearch) blockRows() int {
	const mostRows, mostValues, mostProducts = 2048, 1 << 17, 1 << 23
	s := l.session
	rows := min(mostRows, mostValues/s.Columns, mostProducts/(s.Units*s.Columns))
	// A small table is still shared among the threads, if each then has enough to do.
	const blocksPerThread, leastCost = 2, 1 << 18
	rows = min(rows, max(s.Rows/(blocksPerThread*s.threads)+simd.LineupRows, leastCost/s.lineupCost(pass{})))
	return max(1, rows/simd.LineupRows) * simd.LineupRows
}

func (l *lineupSearch) find(b *block) {
	if l.workers[b.worker] == nil {
		l.workers[b.worker] = &lineupWorker{ranker: l.lineup.NewRanker()}
	}
	w := l.workers[b.worker]
	w.listed = buffer.Resized(w.listed, len(b.winners))
	if l.carried == nil || b.batch != nil {
		countUp(w.listed)
		w.unkept = buffer.Resized(w.unkept, len(b.winners))
		w.search(b, b.winners, w.unkept)
		return
	}
	winners, left := l.carried.winners[b.at:], l.carried.left[b.at:][:len(b.winners)]
	w.listed = l.session.kernels.Spend(w.listed, left, winners, l.carried.losses)
	w.search(b, winners, left)
	copy(b.winners, winners)
}

// search sets the winners and the margins of the listed rows.
func (w *lineupWorker) search(b *block, winners []int32, margins []float32) {
	found, foundMargins := w.ranker.Rank(w.floats(b))
	w.doubtful = w.doubtful[:0]
	for at, i := range w.listed {
		winners[i] = found[at]
		margins[i] = foundMargins[at]
		if foundMargins[at] == 0 {
			w.doubtful = append(w.doubtful, i)
		}
	}
	if len(w.doubtful) > 0 {
		w.settleDoubts(b, winners)
	}
}

// floats returns some rows, and where the listed ones are among them.
func (w *lineupWorker) floats(b *block) (rows []float32, listed []int32) {
	s := b.session
	if s.ByteOffsets == nil {
		return b.chunk.Floats[b.first*s.Columns:][:len(b.winners)*s.Columns], w.listed
	}
	w.widened = buffer.Resized(w.widened, len(w.listed)*s.Columns)
	w.inOrder = countUp(buffer.Resized(w.inOrder, len(w.listed)))
	for at, i := range w.listed {
		s.readRow(w.widened[at*s.Columns:], b.chunk, b.first+int(i))
	}
	return w.widened, w.inOrder
}

// settleDoubts hands the near ties to the product search.
func (w *lineupWorker) settleDoubts(b *block, winners []int32) {
	s := b.session
	if w.doubts == nil {
		w.doubts = s.newBlock(b.worker)
	}
	product, doubts := s.productSearch(), w.doubts
	for rows := range slices.Chunk(w.doubtful, product.blockRows()) {
		doubts.chunk = s.resized(doubts.chunk, len(rows))
		for at, i := range rows {
			s.copyRow(doubts.chunk, at, b.chunk, b.first+int(i))
		}
		doubts.winners = buffer.Resized(doubts.winners, len(rows))
		product.find(doubts)
		for at, i := range rows {
			winners[i] = doubts.winners[at]
		}
	}
}
