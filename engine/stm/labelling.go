package stm

import (
	"slices"

	"github.com/topolearn/topolearn/internal/quantile"
)

// votes holds, for each unit, the rows of each class that it wins.
type votes []map[int32]int

func (f *fitting) vote(winners []int32) votes {
	v := make(votes, f.Units)
	for i, unit := range winners {
		if class := f.rows.data.Class(i); class >= 0 {
			if v[unit] == nil {
				v[unit] = map[int32]int{}
			}
			v[unit][int32(class)]++
		}
	}
	return v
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

// newModel describes each unit by the training rows that it finally wins.
func (f *fitting) newModel(run result) *Model {
	m := &Model{
		description: description{
			Pipeline: f.rows.frame.pipeline, Settings: f.saved(), Classes: f.rows.data.Classes(),
			Targets: f.targets, Gain: f.rows.frame.gain, History: run.history, OwnOperator: f.Operator != nil,
		},
		frame: f.rows.frame, prototypes: run.prototypes,
		hits: make([]int64, f.Units), meanDistances: make([]float64, f.Units),
	}
	distances := run.assigned.Distances
	for i, unit := range run.assigned.Winners {
		distances[i] = m.frame.distance(distances[i])
		m.hits[unit]++
		m.meanDistances[unit] += distances[i]
	}
	for unit, hits := range m.hits {
		m.meanDistances[unit] /= float64(max(1, hits))
	}
	m.quantiles = quantile.New(distances)
	if f.rows.data.Classes() != nil {
		f.label(m, f.vote(run.assigned.Winners))
	}
	return m
}

func (f *fitting) label(m *Model, v votes) {
	m.labels, m.purities = v.majorities(), make([]float64, f.Units)
	for unit, class := range f.unitClasses {
		if f.Kind == LVQ || m.labels[unit] < 0 {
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
