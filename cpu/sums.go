package cpu

import (
	"context"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

// cellSums is the one table of sums that all workers share. Integer sums come
// out the same in any order, and let an epoch move only the rows whose winner
// changed.
type cellSums struct {
	// cells[group·units + winner] is nil until a row falls in it, and then holds
	// the totals followed by the count.
	cells [][]int64
	// winners holds where each row is summed: -1 before the first pass. It is
	// nil if the session keeps nothing for each row, and sums afresh each time.
	winners []int32
	stripes [256]struct {
		sync.Mutex
		arrivals int
		_        [48]byte // a cache line each
	}
}

func (s *mapSession) Accumulate(ctx context.Context, scope backend.Scope) (moved int, err error) {
	if s.sums == nil || s.sums.winners == nil {
		s.clearSums()
		if s.HostMemory == 0 {
			s.sums.winners = slices.Repeat([]int32{-1}, s.Rows)
		}
	}
	err = s.scan(ctx, pass{scope: scope, keeps: s.sums.winners != nil}, func(b *block) {
		for i, winner := range b.winners {
			previous := int32(-1)
			if s.sums.winners != nil {
				previous, s.sums.winners[b.at+i] = s.sums.winners[b.at+i], winner
			}
			if winner == previous {
				continue
			}
			row, group := b.row(i), b.group(i)
			if previous >= 0 {
				s.addRow(row, group, previous, -1)
			}
			s.addRow(row, group, winner, 1)
		}
	})
	for i := range s.sums.stripes {
		moved += s.sums.stripes[i].arrivals
		s.sums.stripes[i].arrivals = 0
	}
	return moved, err
}

// clearSums empties the cells, keeping their memory, and forgets the winners.
func (s *mapSession) clearSums() {
	if s.sums == nil {
		s.sums = &cellSums{cells: make([][]int64, s.Groups*s.Units)}
	}
	s.sums.winners = nil
	for _, cell := range s.sums.cells {
		clear(cell)
	}
}

// SetSums implements backend.SumSetter.
func (s *mapSession) SetSums(sums backend.Sums) error {
	s.clearSums()
	width := s.FixedPoint.Limbs * s.Columns
	for at, index := range sums.Cells {
		if s.sums.cells[index] == nil {
			s.sums.cells[index] = make([]int64, width+1)
		}
		copy(s.sums.cells[index], sums.Totals[at*width:][:width])
		s.sums.cells[index][width] = sums.Counts[at]
	}
	return nil
}

func (s *mapSession) addRow(row []float32, group, winner int32, sign int64) {
	index := int(group)*s.Units + int(winner)
	stripe, width := &s.sums.stripes[index%len(s.sums.stripes)], s.FixedPoint.Limbs*s.Columns
	stripe.Lock()
	defer stripe.Unlock()
	if s.sums.cells[index] == nil {
		s.sums.cells[index] = make([]int64, width+1)
	}
	cell := s.sums.cells[index]
	s.kernels.AddRow(s.FixedPoint, cell[:width], row, sign)
	cell[width] += sign
	if sign > 0 {
		stripe.arrivals++
	}
}

// cell returns a cell's totals and count; nil and 0 if it has no rows.
func (s *mapSession) cell(index int) (totals []int64, count int64) {
	if s.sums == nil {
		return nil, 0
	}
	cell := s.sums.cells[index]
	if cell == nil || cell[len(cell)-1] == 0 {
		return nil, 0
	}
	return cell[:len(cell)-1], cell[len(cell)-1]
}

func (s *mapSession) Sums() (sums backend.Sums, err error) {
	for index := range s.Groups * s.Units {
		if totals, count := s.cell(index); count > 0 {
			sums.Cells = append(sums.Cells, index)
			sums.Counts = append(sums.Counts, count)
			sums.Totals = append(sums.Totals, totals...)
		}
	}
	return sums, nil
}
