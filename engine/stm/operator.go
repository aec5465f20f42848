package stm

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// Operator is a winner-takes-all operator: it writes h, the weight of a row on
// each unit, which arrives all zeros. A negative weight pushes a unit away.
// It is called from one goroutine, in an order that the seed fixes.
type Operator func(match Match, h []float64)

// Match is a training row and its winner.
type Match struct {
	// Row is the row's Position in the dataset.
	Row int
	// Class indexes the dataset's classes, or is -1.
	Class  int
	Winner int
	// Sigma is the neighbourhood's radius at this step; 0 without a grid.
	Sigma float64

	// index is the row's number among those that train.
	index int
	// rival is the nearest unit of another class. Distances are squared.
	rival                   int
	distance, rivalDistance float64
}

// operator is an Operator and what the loop must know to apply it.
type operator struct {
	weigh Operator
	// tables is the same operator for a backend's batch step, if it has that form.
	tables func(sigma float64) backend.Operator
	// pull is the weight on one unit under which a trained prototype is the mean of
	// the rows. Goroutines may share it once it has been called with their sigma.
	pull func(m Match, unit int) float64
	// scope is where the winner is sought.
	scope      backend.Scope
	needsRival bool
}

// stepsOnHost says that a backend's batch step cannot apply the operator.
func (o operator) stepsOnHost(batchSize int) bool { return o.tables == nil || batchSize > 0 }

// kMeansOperator is 1 at the winner.
func kMeansOperator() operator {
	return operator{
		weigh:  func(m Match, h []float64) { h[m.Winner] = 1 },
		tables: func(float64) backend.Operator { return backend.Operator{} },
		pull:   func(m Match, unit int) float64 { return oneIf(unit == m.Winner) },
	}
}

// somOperator is φ.
func somOperator(phi *neighbourhood) operator {
	return operator{
		weigh: func(m Match, h []float64) {
			stencil := phi.at(m.Sigma)
			for unit := range h {
				h[unit] = stencil.Between(m.Winner, unit)
			}
		},
		tables: phi.tables,
		pull:   func(m Match, unit int) float64 { return phi.at(m.Sigma).Between(m.Winner, unit) },
	}
}

// plainOperator is that of a map without its anchors.
func (c Config) plainOperator() operator {
	if c.onGrid() {
		return somOperator(&neighbourhood{grid: c.Grid, kernel: c.Kernel})
	}
	return kMeansOperator()
}

// stmOperator is φ·ψ, for an anchor for each class and so many labelled rows out of all.
func (c Config) stmOperator(phi operator, anchors []place, labelled, all int) operator {
	return c.anchoredOperator(phi, anchorWeights(c.Grid, anchors, c.AnchorSigma, unlabelledWeight(labelled, all)))
}

// anchoredOperator is φ·ψ, for a ψ by (class, unit).
func (c Config) anchoredOperator(phi operator, psi []float64) operator {
	o := phi.byClass(psi, c.Units)
	if c.WinnerInClass {
		o.scope = backend.OwnGroup
	}
	return o
}

// byClass multiplies an operator by a weight for each (group, unit), the last
// group being the unlabelled rows.
func (o operator) byClass(psi []float64, units int) operator {
	groups := len(psi) / units
	weightsOf := func(m Match) []float64 { return psi[(m.Class+groups)%groups*units:][:units] }
	weighted := o
	weighted.weigh = func(m Match, h []float64) {
		o.weigh(m, h)
		for unit, weight := range weightsOf(m) {
			h[unit] *= weight
		}
	}
	weighted.pull = func(m Match, unit int) float64 { return o.pull(m, unit) * weightsOf(m)[unit] }
	weighted.tables = func(sigma float64) backend.Operator {
		tables := o.tables(sigma)
		tables.GroupWeights = psi
		return tables
	}
	return weighted
}

// byRow multiplies an operator by ψ round each row's own anchor.
func (o operator) byRow(g Grid, anchors rowAnchors, sigma float64) operator {
	units := g.unitPlaces()
	unlabelled := unlabelledWeight(len(anchors.knownRows()), len(anchors))
	psi := func(m Match, unit int) float64 {
		if !anchors.known(m.index) {
			return unlabelled
		}
		return gaussian(g.squared(units[unit], anchors[m.index]), sigma)
	}
	return operator{
		weigh: func(m Match, h []float64) {
			o.weigh(m, h)
			for unit, weight := range h {
				if weight != 0 {
					h[unit] *= psi(m, unit)
				}
			}
		},
		pull: func(m Match, unit int) float64 { return o.pull(m, unit) * psi(m, unit) },
	}
}

// withinClassOperator is k-means among the units of the row's own class.
func withinClassOperator(unitClasses []int32, classes int) operator {
	units := len(unitClasses)
	own := make([]float64, (classes+1)*units)
	for unit, class := range unitClasses {
		own[int(class)*units+unit] = 1
	}
	o := kMeansOperator().byClass(own, units)
	o.scope = backend.OwnGroup
	return o
}

// ownClassPull takes an LVQ's prototype for the mean of its own class's rows, as it is at the start.
func ownClassPull(unitClasses []int32) func(Match, int) float64 {
	return func(m Match, unit int) float64 { return oneIf(unit == m.Winner && int(unitClasses[unit]) == m.Class) }
}

// lvq1Operator is +1 at a winner of the row's class, and -1 at any other.
func lvq1Operator(unitClasses []int32) operator {
	return operator{pull: ownClassPull(unitClasses), weigh: func(m Match, h []float64) {
		if int(unitClasses[m.Winner]) == m.Class {
			h[m.Winner] = 1
		} else if m.Class >= 0 {
			h[m.Winner] = -1
		}
	}}
}

// glvqSharpness confines GLVQ to rows near a class border.
const glvqSharpness = 30

// glvqOperator descends a logistic loss of the margin (d⁺ - d⁻)/(d⁺ + d⁻), where
// d⁺ and d⁻ are the squared distances to the nearest right and wrong units.
func glvqOperator(unitClasses []int32) operator {
	return operator{scope: backend.OwnGroup, needsRival: true, pull: ownClassPull(unitClasses), weigh: func(m Match, h []float64) {
		total := m.distance + m.rivalDistance
		if total == 0 || int(unitClasses[m.Winner]) != m.Class || int(unitClasses[m.rival]) == m.Class {
			return
		}
		p := 1 / (1 + exact.Exp(glvqSharpness*(m.rivalDistance-m.distance)/total))
		slope := 4 * p * (1 - p)
		h[m.Winner], h[m.rival] = slope*m.rivalDistance/total, -slope*m.distance/total
	}}
}
