package shapley

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// A walk goes from a background row to the row, taking the columns in one order, and
// credits each with the change that it makes. If it cannot afford a hybrid at every
// column, it halves the legs that change most, and a leg's columns share its change.
type walk struct {
	pairing
	order  []int
	weight float64
	// left counts the hybrids that it may still ask for, atATime in each batch.
	left, atATime int
	// stops are in order, from no column taken to all. asked are those that await a value.
	stops, asked []stop
}

// stop is the value of the hybrid that has taken the first so many columns.
type stop struct {
	taken int
	value float64
}

// newWalks returns random orders, each with its reverse. Such a pair is
// exact wherever columns interact no more than two at a time.
func newWalks(p pairing, hybrids int, random exact.Random) (walks []part) {
	count := len(p.columns)
	pairs := max(1, hybrids/(2*(count-1)))
	each := hybrids / (2 * pairs)
	atATime := each
	if each < count-1 {
		atATime = max(1, each/16)
	}
	for pair := range pairs {
		order := random.Fork(pair).Sample(count, count)
		for k, at := range order {
			order[k] = p.columns[at]
		}
		reverse := slices.Clone(order)
		slices.Reverse(reverse)
		for _, order := range [][]int{order, reverse} {
			walks = append(walks, &walk{
				pairing: p, order: order, weight: 1 / float64(2*pairs), left: each, atATime: atATime,
				stops: []stop{{0, p.base}, {count, p.game.Answer}},
			})
		}
	}
	return walks
}

// leg returns the columns between a stop and the next, and the change that they make.
func (w *walk) leg(from int) (columns []int, change float64) {
	start, end := w.stops[from], w.stops[from+1]
	return w.order[start.taken:end.taken], end.value - start.value
}

func (w *walk) ask(hybrids []float64) []float64 {
	type leg struct {
		middle int
		size   float64
	}
	var legs []leg
	for from := range len(w.stops) - 1 {
		if columns, change := w.leg(from); len(columns) > 1 {
			legs = append(legs, leg{w.stops[from].taken + len(columns)/2, math.Abs(change)})
		}
	}
	slices.SortStableFunc(legs, func(a, b leg) int { return cmp.Compare(b.size, a.size) })
	w.asked = w.asked[:0]
	for _, l := range legs[:min(len(legs), w.left, w.atATime)] {
		w.asked = append(w.asked, stop{taken: l.middle})
		hybrids = w.appendHybrid(hybrids, w.order[:l.middle])
	}
	w.left -= len(w.asked)
	return hybrids
}

func (w *walk) learn(values []float64) []float64 {
	for k, s := range w.asked {
		w.stops = append(w.stops, stop{s.taken, values[k]})
	}
	slices.SortFunc(w.stops, func(a, b stop) int { return a.taken - b.taken })
	return values[len(w.asked):]
}

func (w *walk) addEffects(effects []float64) {
	for from := range len(w.stops) - 1 {
		columns, change := w.leg(from)
		for _, j := range columns {
			effects[j] += float64(w.weight*change) / float64(len(columns))
		}
	}
}
