package smnn

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	leastFolds = 4
	// A table of under fewRows is cut into more folds, so that each leaves it nearly whole.
	fewRows, foldsOfFewRows = 200, 16
	// From manyRows on two folds hold enough, and none needs over mostHeld.
	manyRows, mostHeld = 2000, 2000
)

// folds is some training rows, in lots that are each held out in turn. What is
// learnt without a lot answers for it as for new rows.
type folds struct {
	// of holds each row's fold. A row is never held if that is count or more.
	of    []int
	count int
	// parts marks the points whose rows are in several folds.
	parts []bool
}

// newFolds cuts the rows into at least so many. The rows of a group stay together,
// and so do the copies of a row unless new rows would often be copies too.
func newFolds(rows *pointSet, least int, seed uint64) folds {
	f := folds{of: make([]int, rows.data.Len())}
	groups := slices.Compact(slices.Sorted(slices.Values(rows.data.Groups())))
	units := len(groups)
	switch {
	case len(groups) >= leastFolds:
		for i, group := range rows.data.Groups() {
			f.of[i], _ = slices.BinarySearch(groups, group)
		}
	case !rows.isDiscrete():
		units = f.numberInTurn(rows, false)
	case rows.size() < fewestToTune:
		units = f.numberInTurn(rows, true)
	default:
		units = f.numberAtRandom(rows, exact.NewRandom(seed, "folds"))
	}
	cuts := min(units, max(least, units/mostHeld))
	for i := range f.of {
		f.of[i] %= cuts
	}
	for _, members := range rows.members {
		f.parts = append(f.parts, slices.ContainsFunc(members, func(i int) bool { return f.of[i] != f.of[members[0]] }))
	}
	f.count = cuts
	if units >= manyRows {
		f.count = 2
	}
	return f
}

// newSparingFolds leaves some rows that are never held, from which to learn what all the folds share.
func newSparingFolds(rows *pointSet, seed uint64) folds {
	f := newFolds(rows, leastFolds, seed)
	if f.count > slices.Max(f.of) {
		f.count = 1
	}
	return f
}

func (f folds) isNeverHeld(row int) bool { return f.of[row] >= f.count }

// numberInTurn counts through the points, or their rows, class by class. Each fold then has its share of every class.
func (f folds) numberInTurn(rows *pointSet, byRow bool) (units int) {
	classes := make([]int, rows.size())
	for p := range classes {
		classes[p] = rows.class(p)
	}
	points := upTo(rows.size())
	slices.SortStableFunc(points, func(a, b int) int { return classes[a] - classes[b] })
	for _, p := range points {
		for at, i := range rows.members[p] {
			if byRow || at == 0 {
				units++
			}
			f.of[i] = units - 1
		}
	}
	return units
}

// numberAtRandom puts each copy of a row in a random fold. If copies were dealt in turn, each
// fold would have the same mix of labels as the rest, and its score would be too good.
func (f folds) numberAtRandom(rows *pointSet, random exact.Random) (units int) {
	shuffled := random.Sample(len(f.of), len(f.of))
	for _, members := range rows.members {
		for _, i := range members {
			f.of[i] = shuffled[units]
			units++
		}
	}
	return units
}

// isDiscrete reports whether rows repeat because the columns have few values, and
// not because the table was joined or resampled. Then copies often differ in their
// answers, or the points fill much of the room that there is for them.
func (s *pointSet) isDiscrete() bool {
	const rowsPerMixed, roomPerPoint = 10, 20
	if s.size() == s.data.Len() {
		return false
	}
	mixed := 0
	for p, members := range s.members {
		if s.mixed(p) {
			mixed += len(members)
		}
	}
	return rowsPerMixed*mixed >= s.data.Len() || s.hasRoomForAtMost(roomPerPoint*s.size())
}

// hasRoomForAtMost multiplies the counts of the columns' values.
func (s *pointSet) hasRoomForAtMost(points int) bool {
	seen := make([]map[uint64]bool, len(s.data.Schema().Columns))
	for j := range seen {
		seen[j] = map[uint64]bool{}
	}
	var row []float64
	for _, members := range s.members {
		row = s.data.Row(row, members[0])
		room := 1
		for j, value := range row {
			seen[j][math.Float64bits(value)] = true
			room = min(room*len(seen[j]), points+1)
		}
		if room > points {
			return false
		}
	}
	return true
}

// heldAnswers gathers the answers that rows got while they were held out.
type heldAnswers struct {
	rows        []int
	predictions []Prediction
}

func (h *heldAnswers) add(row int, p Prediction) {
	h.rows = append(h.rows, row)
	h.predictions = append(h.predictions, p)
}

// settle gives the model its training scores and, for a target, its intervals.
func (h *heldAnswers) settle(m *Model, data *dataset.Dataset) error {
	held, err := data.Subset(h.rows)
	if err != nil {
		return err
	}
	if m.Regresses() {
		m.description.Intervals = newIntervals(held.TargetValues(), h.predictions)
		for i := range h.predictions {
			m.addInterval(&h.predictions[i])
		}
	}
	t := newTally()
	err = t.addRows(m, held, func(i int) *Prediction { return &h.predictions[i] })
	m.description.Training = t.scores(m)
	return err
}
