//go:build gpu && cgo

package gpu

import (
	"fmt"

	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// sumChanges is what the rows that moved on one card add to the cells that they
// entered or left. totals has a cell's width for each.
type sumChanges struct {
	cells          []int32
	counts, totals []int64
}

type changeBuffers struct {
	cells          driver.Buffer[int32]
	counts, totals driver.Buffer[int64]
}

// takeChanges returns the card's sums and empties them, but leaves each row its
// winner. The next Accumulate therefore sums only what it changes.
func (s *mapSession) takeChanges() (changes sumChanges, err error) {
	q := s.queue
	var taken [1]int64
	counts := make([]int64, s.cells())
	slots := make([]int32, s.cells())
	s.sums.slotsTaken.Read(q, taken[:])
	s.sums.counts.Read(q, counts)
	s.sums.slots.Read(q, slots)
	if err := q.Wait(); err != nil {
		return changes, err
	}
	changed := int(taken[0])
	if changed < 0 || changed > s.cells() {
		return changes, fmt.Errorf("gpu: the card changed %d cells of %d", changed, s.cells())
	}
	changes = sumChanges{make([]int32, changed), make([]int64, changed), make([]int64, changed*s.cellWidth())}
	for cell, slot := range slots {
		if int(slot) >= changed {
			return changes, fmt.Errorf("gpu: the card lost the sums of cell %d", cell)
		}
		if slot >= 0 {
			changes.cells[slot] = int32(cell)
			changes.counts[slot] = counts[cell]
		}
	}
	s.sums.totals.Read(q, changes.totals)
	s.clearCells()
	return changes, q.Wait()
}

// addChanges adds another card's changes to this one's sums, after every allocation.
func (s *mapSession) addChanges(changes sumChanges) error {
	q := s.queue
	b, sums := &s.changes, &s.sums
	changed := len(changes.cells)
	if changed == 0 {
		return nil
	}
	return withRoom(s.shrink, func() error {
		const none = driver.Address(0)
		b.cells.Set(q, changes.cells)
		b.counts.Set(q, changes.counts)
		b.totals.Set(q, changes.totals)
		q.Launch("claim_cells", driver.Blocks(changed), &b.cells, none, none, changed, s.spec.Units, &sums.slots, &sums.slotsTaken)
		s.fitSlots()
		q.Launch("add_changes", driver.Blocks(len(changes.totals)),
			&b.cells, changed, s.cellWidth(), &b.counts, &b.totals, &sums.slots, &sums.counts, &sums.totals)
		return q.Wait()
	})
}
