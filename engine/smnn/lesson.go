package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/weights"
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
	// classes holds each point's, which is 0 for a target.
	classes []int
	// byRow says that each copy of a row is evidence of its own.
	byRow bool
}

func newLesson(rows *pointSet) *lesson {
	l := &lesson{rows: rows, pieces: space.Cut(rows.points, featuresOf(rows.pipeline)), byRow: rows.isDiscrete()}
	l.centre = make([]float64, max(1, len(rows.data.Classes())))
	for p := range rows.size() {
		l.classes = append(l.classes, rows.class(p))
	}
	// Summing in the points' order keeps the result the same however the rows are ordered.
	all := selection{upTo(rows.size()), rows.members}
	answers, masses := l.answers(all)
	l.evenOutClasses(all, masses)
	total := vector.Sum(masses)
	for p, mass := range masses {
		vector.AddScaled(l.centre, mass/total, answers.At(p))
	}
	variance := (1 - vector.Dot(l.centre, l.centre)) / float64(max(1, len(l.centre)-1))
	if rows.data.TargetValues() != nil {
		variance = varianceOfTargets(rows, l.centre[0])
	}
	l.scale = cmp.Or(math.Sqrt(max(0, variance)), 1)
	return l
}

func varianceOfTargets(rows *pointSet, mean float64) float64 {
	total, squares := 0.0, 0.0
	for _, i := range slices.Concat(rows.members...) {
		gap := rows.data.TargetValues()[i] - mean
		total += weights.Of(rows.data, i)
		squares += float64(weights.Of(rows.data, i) * gap * gap)
	}
	return squares / total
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

// oneByOne gives each copy of a row an entry of its own.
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

// answers returns each point's mean answer and its weight. Unless copies
// are evidence, a table with every row doubled says no more than the plain one.
func (l *lesson) answers(s selection) (answers vector.Rows, masses []float64) {
	const leastMass = 1e-9
	answers = vector.NewRows(len(s.points), len(l.centre))
	for at, members := range s.members {
		masses = append(masses, max(leastMass, meanAnswer(answers.At(at), l.rows.data, members, nil)))
	}
	if !l.byRow {
		vector.Scale(masses, float64(len(masses))/vector.Sum(masses))
	}
	return answers, masses
}

// evenOutClasses gives each class's points a mean weight of 1. A class that was weighted or
// resampled is no better known for it, and a fit would draw a ring round each of its rows.
// The calibration gives it its weight back.
func (l *lesson) evenOutClasses(s selection, masses []float64) {
	if l.byRow {
		return
	}
	totals, counts := make([]float64, len(l.centre)), make([]float64, len(l.centre))
	for at, p := range s.points {
		totals[l.classes[p]] += masses[at]
		counts[l.classes[p]]++
	}
	for at, p := range s.points {
		masses[at] *= counts[l.classes[p]] / totals[l.classes[p]]
	}
}

// examples has one for each point, with its answer standardised.
func (l *lesson) examples(s selection) space.Examples {
	answers, masses := l.answers(s)
	l.evenOutClasses(s, masses)
	l.standardise(answers)
	return space.Examples{Points: l.rows.points.Gather(s.points), Answers: answers, Masses: masses}
}

func (l *lesson) standardise(answers vector.Rows) {
	for at := range answers.Len() {
		answer := answers.At(at)
		vector.Subtract(answer, answer, l.centre)
		vector.Scale(answer, 1/l.scale)
	}
}

// restore brings standardised answers back to their own units.
func (l *lesson) restore(answers vector.Rows) {
	calibration{factor: l.scale, biases: l.centre}.apply(answers)
}
