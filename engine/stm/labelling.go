package stm

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// votes holds, for each unit, the rows of each class that it wins.
type votes []map[int32]int

// add counts the labelled rows among some winners.
func (v votes) add(winners, classes []int32, unlabelled int) {
	for at, class := range classes {
		if int(class) != unlabelled {
			v.of(int(winners[at]))[class]++
		}
	}
}

func (v votes) merge(other votes) {
	for unit, counts := range other {
		for class, count := range counts {
			v.of(unit)[class] += count
		}
	}
}

func (v votes) of(unit int) map[int32]int {
	if v[unit] == nil {
		v[unit] = map[int32]int{}
	}
	return v[unit]
}

func (v votes) total() (rows int) {
	for _, counts := range v {
		for _, count := range counts {
			rows += count
		}
	}
	return rows
}

// majorities returns each unit's commonest class, the lowest in a tie, or -1.
func (v votes) majorities() []int32 {
	labels := slices.Repeat([]int32{-1}, len(v))
	for unit, counts := range v {
		for class, count := range counts {
			if most := counts[labels[unit]]; count > most || count == most && class < labels[unit] {
				labels[unit] = class
			}
		}
	}
	return labels
}

// share returns the part of a unit's labelled rows that are of a class.
func (v votes) share(unit int, class int32) float64 {
	total := 0
	for _, count := range v[unit] {
		total += count
	}
	return float64(v[unit][class]) / float64(max(1, total))
}

// labelByNearest gives a unit without a label that of the nearest prototype with one.
func labelByNearest(labels []int32, prototypes []float32) {
	known, width := slices.Clone(labels), len(prototypes)/len(labels)
	for unit, label := range known {
		if label < 0 {
			nearest, _ := nearestUnit(prototypes[unit*width:][:width], prototypes, func(other int) bool { return known[other] >= 0 })
			labels[unit] = known[nearest]
		}
	}
}

// correct returns the classes that units were trained for, but for those of units
// that their rows outvote. That happens where prototypes of several classes tie on
// repeated rows, since the first wins them all and training cannot part them.
func (v votes) correct(classes []int32, prototypes []float32) []int32 {
	labels, twins := slices.Clone(classes), hasTwin(prototypes, len(classes))
	for unit, majority := range v.majorities() {
		own, most := float64(v[unit][classes[unit]]), float64(v[unit][majority])
		// A lead of two deviations is more than chance, also where a tie is not exact.
		if most > own && twins[unit] || most-own > 2*math.Sqrt(most+own) {
			labels[unit] = majority
		}
	}
	return labels
}

// hasTwin marks each prototype that another equals.
func hasTwin(prototypes []float32, units int) []bool {
	var hashes []exact.Random
	counts := map[exact.Random]int{}
	for prototype := range slices.Chunk(prototypes, len(prototypes)/units) {
		hash := hashRow(prototype)
		hashes = append(hashes, hash)
		counts[hash]++
	}
	twins := make([]bool, units)
	for unit, hash := range hashes {
		twins[unit] = counts[hash] > 1
	}
	return twins
}

func (f *fitting) label(m *Model, v votes) {
	m.labels, m.purities = v.majorities(), make([]float64, f.Units)
	if f.Kind == LVQ {
		m.labels = v.correct(f.unitClasses, m.prototypes)
	}
	for unit, class := range f.unitClasses {
		if m.labels[unit] < 0 {
			m.labels[unit] = class
		}
	}
	labelByNearest(m.labels, m.prototypes)
	for unit, class := range m.labels {
		m.purities[unit] = v.share(unit, class)
	}
	if f.Anchors != nil {
		m.regions = f.unitClasses
	}
}
