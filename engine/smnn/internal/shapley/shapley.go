// Package shapley shares out, among a row's columns, the difference between a
// function's value there and its mean on some background rows.
//
// A hybrid row takes some columns from the row and the rest from one background row.
// A column's effect is what it adds to a hybrid's value, on average over the orders
// in which columns can be taken and over the background (Štrumbelj and Kononenko, 2014).
package shapley

import (
	"math"
	"math/bits"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
)

// Game is a row to explain.
type Game struct {
	Row        []float64
	Background vector.Rows
	// Answer is the function's value for Row, and Bases holds it for each background row.
	Answer float64
	Bases  []float64
	// Value gives the function's values for a batch of hybrids.
	Value func(hybrids vector.Rows) ([]float64, error)
}

// Effects returns each column's effect, from at most so many hybrids. The effects add
// up to Answer less the mean of Bases. isExact says that no order was left out.
func (g Game) Effects(hybrids int, random exact.Random) (effects []float64, isExact bool, err error) {
	each := hybrids / len(g.Bases)
	var parts []part
	isExact = true
	for b := range g.Bases {
		p := pairing{&g, g.Background.At(b), g.Bases[b], differing(g.Row, g.Background.At(b))}
		if len(p.columns) < 31 && 1<<len(p.columns)-2 <= each {
			parts = append(parts, &subsets{pairing: p})
		} else {
			parts = append(parts, newWalks(p, each, random.Fork(b))...)
			isExact = false
		}
	}
	if err := g.evaluate(parts); err != nil {
		return nil, false, err
	}
	effects = make([]float64, len(g.Row))
	for _, p := range parts {
		p.addEffects(effects)
	}
	vector.Scale(effects, 1/float64(len(g.Bases)))
	return effects, isExact, nil
}

// A part finds the effects against one background row, or a share of them.
type part interface {
	// ask appends the hybrids that it needs next; none once it is done.
	ask(hybrids []float64) []float64
	// learn takes their values from the front, and returns the rest.
	learn(values []float64) []float64
	addEffects(effects []float64)
}

// evaluate serves several parts with each batch, which is kept to a few megabytes.
func (g Game) evaluate(parts []part) error {
	const mostCells = 1 << 19
	var hybrids []float64
	for len(parts) > 0 {
		var asking []part
		hybrids = hybrids[:0]
		for len(parts) > 0 && len(hybrids) < mostCells {
			before := len(hybrids)
			hybrids = parts[0].ask(hybrids)
			if len(hybrids) > before {
				asking = append(asking, parts[0])
			}
			parts = parts[1:]
		}
		if asking == nil {
			return nil
		}
		values, err := g.Value(vector.Rows{Values: hybrids, Width: len(g.Row)})
		if err != nil {
			return err
		}
		for _, p := range asking {
			values = p.learn(values)
		}
		parts = append(parts[:len(parts):len(parts)], asking...)
	}
	return nil
}

// pairing sets the row against one background row.
type pairing struct {
	game  *Game
	other []float64
	base  float64
	// columns are those in which the two differ. The rest have no effect.
	columns []int
}

func differing(a, b []float64) (columns []int) {
	for j := range a {
		if a[j] != b[j] && !(math.IsNaN(a[j]) && math.IsNaN(b[j])) {
			columns = append(columns, j)
		}
	}
	return columns
}

// appendHybrid appends the background row, with the row's own values in some columns.
func (p pairing) appendHybrid(hybrids []float64, taken []int) []float64 {
	start := len(hybrids)
	hybrids = append(hybrids, p.other...)
	for _, j := range taken {
		hybrids[start+j] = p.game.Row[j]
	}
	return hybrids
}

// subsets tries every hybrid, so its effects are exact.
type subsets struct {
	pairing
	// values is indexed by a set of columns, as bits. It is nil until they are known.
	values []float64
}

func (s *subsets) all() int { return 1<<len(s.columns) - 1 }

func (s *subsets) ask(hybrids []float64) []float64 {
	var taken []int
	for set := 1; set < s.all() && s.values == nil; set++ {
		taken = taken[:0]
		for k, j := range s.columns {
			if set>>k&1 == 1 {
				taken = append(taken, j)
			}
		}
		hybrids = s.appendHybrid(hybrids, taken)
	}
	return hybrids
}

func (s *subsets) learn(values []float64) []float64 {
	s.values = append([]float64{s.base}, values[:s.all()-1]...)
	s.values = append(s.values, s.game.Answer)
	return values[s.all()-1:]
}

func (s *subsets) addEffects(effects []float64) {
	count := len(s.columns)
	if count == 0 {
		return
	}
	if count == 1 {
		s.learn(nil)
	}
	// chances[size] is the share of orders in which a given set of that size comes just before a column.
	chances := []float64{1 / float64(count)}
	for size := 1; size < count; size++ {
		chances = append(chances, chances[size-1]*float64(size)/float64(count-size))
	}
	for set := range s.all() {
		for k, j := range s.columns {
			if set>>k&1 == 0 {
				effects[j] += float64(chances[bits.OnesCount(uint(set))] * (s.values[set|1<<k] - s.values[set]))
			}
		}
	}
}
