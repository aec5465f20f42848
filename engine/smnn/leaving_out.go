package smnn

import (
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/internal/exact"
)

// leaving says what becomes of a vertex when a training row that lies on it is
// left out. Only that row goes: the vertex stays if the row has copies, or if its
// class has no other vertex and so could not be voted for.
type leaving struct {
	// rows counts the training rows on each vertex.
	rows []int
	// sole marks each vertex that is the only one of its class.
	sole []bool
	// chanceCopies is how many copies of a row say nothing of new rows.
	chanceCopies int
}

// newLeaving returns the rule for a model's vertices, with no rows counted yet.
func newLeaving(m *Model, chanceCopies int) leaving {
	ofClass := make([]int, m.outputs())
	for _, class := range m.vertices.labels {
		ofClass[class]++
	}
	l := leaving{rows: make([]int, m.Vertices()), sole: make([]bool, m.Vertices()), chanceCopies: chanceCopies}
	for t, class := range m.vertices.labels {
		l.sole[t] = ofClass[class] == 1
	}
	return l
}

// count takes in some rows. own holds the vertex at each of their points, or -1.
func (l leaving) count(rows *pointSet, own []int32) {
	for p, vertex := range own {
		if vertex >= 0 {
			l.rows[vertex] += len(rows.members[p])
		}
	}
}

func (l leaving) isSole(vertex int32) bool { return vertex >= 0 && l.sole[vertex] }

func (l leaving) hasCopies(vertex int32) bool { return vertex >= 0 && l.rows[vertex] > 1 }

func (l leaving) stays(vertex int32) bool { return l.isSole(vertex) || l.hasCopies(vertex) }

// distance is the Distance that a new row like a given training row would get.
// That row has its own vertex or -1, its lot, and a distance without that vertex.
//
// New rows often fall on a point that has many copies. But a few copies may come of
// joining or resampling a table, and say nothing of new rows.
func (l leaving) distance(own int32, lot int, without float64) float64 {
	if l.hasCopies(own) && lot%l.rows[own] >= l.chanceCopies {
		return 0
	}
	return without
}

// distances gives that of every row of the first points, from their coordinates without their own vertices.
func (l leaving) distances(rows *pointSet, own []int32, without *located) (distances []float64) {
	for p, members := range rows.members[:without.Rows()] {
		for lot := range members {
			distances = append(distances, l.distance(own[p], lot, without.Remoteness[p].Distance))
		}
	}
	return distances
}

func ownFace(vertex int32) cloud.Face {
	return cloud.Face{Vertices: []int32{vertex}, Values: []float64{1}}
}

// teaching reports whether a training row trains its own vertex, and not the
// vertices round that. vertex is -1 if it has none, and lot is a number that
// tells it from its copies.
type teaching func(vertex int32, lot int) bool

// drawLot returns a lot small enough for a float64 to hold.
func drawLot(lots exact.Random, index int) int { return int(lots.Hash(index) >> 16) }

func alwaysOwn(vertex int32, _ int) bool { return vertex >= 0 }

// teachesOwn is the teaching of Local. A point that taught only itself would add
// nothing to its label, so one of its rows teaches the neighbours. Its copies keep
// the neighbours from teaching it their labels in place of its own. Among few
// vertices, neighbours are too far apart to teach a repeated point anything.
func (l leaving) teachesOwn(vertex int32, lot int) bool {
	if len(l.rows) < fewestToTune {
		return l.stays(vertex)
	}
	return l.isSole(vertex) || l.hasCopies(vertex) && lot%l.rows[vertex] != 0
}
