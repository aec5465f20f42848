package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/space"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// lesson is the training rows as the learning of a space takes them.
type lesson struct {
	rows   *pointSet
	pieces *space.Pieces
	// An answer is standardised as (answer - centre) / scale.
	centre []float64
	scale  float64
	// byRow says that each copy of a row is evidence of its own.
	byRow bool
}

func newLesson(rows *pointSet) *lesson {
	l := &lesson{rows: rows, pieces: space.Cut(rows.points, featuresOf(rows.pipeline)), byRow: rows.isDiscrete()}
	l.centre = make([]float64, max(1, len(rows.data.Classes())))
	// In the points' order, the sums owe nothing to that of the rows.
	all := slices.Concat(rows.members...)
	total := meanAnswer(l.centre, rows.data, all, nil)
	variance := (1 - vector.Dot(l.centre, l.centre)) / float64(max(1, len(l.centre)-1))
	if targets := rows.data.TargetValues(); targets != nil {
		variance = 0
		for _, i := range all {
			gap := targets[i] - l.centre[0]
			variance += float64(weightOf(rows.data, i) / total * gap * gap)
		}
	}
	l.scale = cmp.Or(math.Sqrt(max(0, variance)), 1)
	return l
}

// featuresOf gives a group to each column, and another to the gaps among a column's numbers.
func featuresOf(pipeline *prepare.Pipeline) (features []space.Feature) {
	columns := pipeline.Schema().Columns
	groups := len(columns)
	for k, j := range pipeline.Sources() {
		feature := space.Feature{Group: j, Indicator: columns[j].Categories != nil}
		if pipeline.MarksANumber(k) {
			feature = space.Feature{Group: groups, Indicator: true}
			groups++
		}
		features = append(features, feature)
	}
	return features
}

// selection is some of the training rows, gathered by their points.
type selection struct {
	points  []int
	members [][]int
}

func (l *lesson) selected(keep func(row int) bool) (s selection) {
	for p, members := range l.rows.members {
		if slices.ContainsFunc(members, func(i int) bool { return !keep(i) }) {
			members = slices.DeleteFunc(slices.Clone(members), func(i int) bool { return !keep(i) })
		}
		if len(members) > 0 {
			s.points = append(s.points, p)
			s.members = append(s.members, members)
		}
	}
	return s
}

// oneByOne parts the copies.
func (s selection) oneByOne() (rows selection) {
	for at, members := range s.members {
		for k := range members {
			rows.points = append(rows.points, s.points[at])
			rows.members = append(rows.members, members[k:k+1])
		}
	}
	return rows
}

// withEveryClassEarly puts a few points of each class first, so that a rare class has centres.
func (l *lesson) withEveryClassEarly(s selection) selection {
	const earlyOfAClass = 4
	var early, late selection
	seen := make([]int, len(l.centre))
	for at, p := range s.points {
		class := max(0, l.rows.data.Class(s.members[at][0]))
		into := &late
		if seen[class] < earlyOfAClass {
			into = &early
		}
		seen[class]++
		into.points = append(into.points, p)
		into.members = append(into.members, s.members[at])
	}
	return selection{slices.Concat(early.points, late.points), slices.Concat(early.members, late.members)}
}

// examples has one for each point, with the standardised mean of its answers. Unless
// copies are evidence, a table with every row doubled says no more than the plain one.
func (l *lesson) examples(s selection) space.Examples {
	const leastMass = 1e-9
	e := space.Examples{Points: l.rows.points.Gather(s.points), Answers: vector.NewRows(len(s.points), len(l.centre))}
	for at, members := range s.members {
		answer := e.Answers.At(at)
		e.Masses = append(e.Masses, max(leastMass, meanAnswer(answer, l.rows.data, members, nil)))
		vector.Subtract(answer, answer, l.centre)
		vector.Scale(answer, 1/l.scale)
	}
	if !l.byRow {
		vector.Scale(e.Masses, float64(len(e.Masses))/vector.Sum(e.Masses))
	}
	return e
}

// restore brings standardised answers back to their own units.
func (l *lesson) restore(answers vector.Rows) {
	calibration{factor: l.scale, biases: l.centre}.apply(answers)
}
