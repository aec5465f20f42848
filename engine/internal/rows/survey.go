package rows

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Survey says how well the prototypes cover the rows. Its fields travel between ranks.
type Survey struct {
	// Hits holds the number of rows that each unit wins.
	Hits []int
	// Inertia sums every row's squared distance, times its Count, and Beyond those past the reach.
	Inertia, Beyond exact.Sum
	// Farthest holds the farthest rows past the reach, in order: more than there are units.
	Farthest []FarRow
	// least is the reach, until Farthest is full. Then only a row that is farther than its last can enter.
	least float64
}

// FarRow is a row's number, and its squared distance from its winner.
type FarRow struct {
	Number  int
	Squared float64
}

// Survey measures every row against its winner. reach is a squared distance.
func (s *Session) Survey(ctx context.Context, reach float64) (*Survey, error) {
	most := s.set.SampleSize(sampleRows) + s.units
	start := func() *Survey { return &Survey{Hits: make([]int, s.units), least: reach} }
	v, err := Fold(ctx, s, false, start, (*Survey).merge, func(v *Survey, row Match) {
		v.Hits[row.Winner]++
		v.Inertia.AddTimes(row.Squared, int(row.Count))
		if row.Squared > reach {
			v.Beyond.AddTimes(row.Squared, int(row.Count))
		}
		if row.Squared > v.least {
			v.Farthest = append(v.Farthest, FarRow{s.set.All.Number(row.Index), row.Squared})
		}
		if len(v.Farthest) == 2*most {
			v.trim(most)
			v.least = v.Farthest[most-1].Squared
		}
	})
	if err != nil {
		return nil, err
	}
	err = collective.Merge(ctx, s.set.ranks, v, v.merge)
	v.trim(most)
	return v, err
}

func (v *Survey) merge(other *Survey) {
	for unit, hits := range other.Hits {
		v.Hits[unit] += hits
	}
	v.Inertia.Merge(&other.Inertia)
	v.Beyond.Merge(&other.Beyond)
	v.Farthest = append(v.Farthest, other.Farthest...)
}

// trim keeps so many of the farthest rows, those of lowest number in a tie.
func (v *Survey) trim(most int) {
	slices.SortFunc(v.Farthest, func(a, b FarRow) int { return cmp.Or(cmp.Compare(b.Squared, a.Squared), a.Number-b.Number) })
	v.Farthest = v.Farthest[:min(most, len(v.Farthest))]
}

// Numbers returns those of the farthest rows.
func (v *Survey) Numbers() []int {
	numbers := make([]int, len(v.Farthest))
	for at, row := range v.Farthest {
		numbers[at] = row.Number
	}
	return numbers
}
