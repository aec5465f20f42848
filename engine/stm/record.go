package stm

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/modelfile"
)

// record is what an update must know of the rows that a map has seen. Its counts
// are not whole once some rows have been partly forgotten.
type record struct {
	// rows holds those that each unit won, and masses the weight of all of them on its prototype.
	rows, masses []float64
	// votes holds each unit's labelled rows by class.
	votes []map[int32]float64
}

// unknownClass has the votes of rows that are known only not to bear their unit's label.
const unknownClass = -1

func newRecord(units int) *record {
	r := &record{rows: make([]float64, units), masses: make([]float64, units), votes: make([]map[int32]float64, units)}
	for unit := range r.votes {
		r.votes[unit] = map[int32]float64{}
	}
	return r
}

// recall returns a map's record. One that was never updated saves none, so it is
// worked out from its units' hits, labels and purities.
func (m *Model) recall() (*record, error) {
	if m.record != nil {
		return m.record, nil
	}
	r := newRecord(len(m.hits))
	for unit, hits := range m.hits {
		r.rows[unit] = float64(hits)
		if m.labels == nil || hits == 0 {
			continue
		}
		others := int32(unknownClass)
		if len(m.description.Classes) == 2 {
			others = 1 - m.labels[unit]
		}
		own := math.Round(m.purities[unit] * float64(hits))
		r.vote(unit, m.labels[unit], own)
		// A purity of 0 says that none of the unit's rows had a label.
		if own > 0 {
			r.vote(unit, others, float64(hits)-own)
		}
	}
	return r, m.estimateMasses(r)
}

// estimateMasses spreads each unit's rows over the grid as the last training step did.
func (m *Model) estimateMasses(r *record) error {
	c := m.description.Settings
	o := c.plainOperator()
	switch {
	case c.Anchors != nil:
		anchors, _, err := anchorPlaces(c.Grid, c.Anchors, m.description.Classes)
		if err != nil {
			return err
		}
		o = c.stmOperator(o, anchors, 1, 1)
	case m.description.AnchorAxes != nil:
		// A row's anchor is near its winner.
		o = o.byRow(c.Grid, c.Grid.unitPlaces(), c.AnchorSigma)
	}
	sigma := c.lastSigma()
	for winner := range r.rows {
		for _, alike := range m.likelyRows(r, winner) {
			match := Match{index: winner, Class: int(alike.class), Winner: winner, Sigma: sigma}
			for unit := range c.unitsPulled(winner, sigma) {
				r.masses[unit] += float64(o.pull(match, unit) * alike.rows)
			}
		}
	}
	return nil
}

type rowsOfClass struct {
	class int32
	rows  float64
}

// likelyRows divides a unit's rows by class, where that changes their weights.
func (m *Model) likelyRows(r *record, unit int) (likely []rowsOfClass) {
	if m.regions == nil || len(r.votes[unit]) == 0 {
		return []rowsOfClass{{-1, r.rows[unit]}}
	}
	for _, class := range slices.Sorted(maps.Keys(r.votes[unit])) {
		rows := r.votes[unit][class]
		switch {
		case class != unknownClass:
			likely = append(likely, rowsOfClass{class, rows})
		case m.regions[unit] != m.labels[unit]:
			likely = append(likely, rowsOfClass{m.regions[unit], rows})
		}
	}
	return likely
}

func (r *record) vote(unit int, class int32, rows float64) {
	if rows > 0 {
		r.votes[unit][class] += rows
	}
}

// discounted returns a copy in which every row counts for a share of what it did.
// Class k becomes classes[k].
func (r *record) discounted(share float64, classes []int32) *record {
	kept := newRecord(len(r.rows))
	for unit, votes := range r.votes {
		kept.rows[unit] = share * r.rows[unit]
		kept.masses[unit] = share * r.masses[unit]
		for class, rows := range votes {
			if class != unknownClass {
				class = classes[class]
			}
			kept.vote(unit, class, float64(share*rows))
		}
	}
	return kept
}

// majority returns a unit's commonest class and its share of the votes. A class
// needs more votes than the unit's former one, which may be -1, to replace it.
func (r *record) majority(unit int, former int32) (class int32, purity float64) {
	votes := r.votes[unit]
	class = former
	total := 0.0
	for _, other := range slices.Sorted(maps.Keys(votes)) {
		total += votes[other]
		if other != unknownClass && (class < 0 || votes[other] > votes[class]) {
			class = other
		}
	}
	return class, votes[class] / cmp.Or(total, 1)
}

// voteFields are unit, class and rows.
const voteFields = 3

func (r *record) addTensors(tensors map[string]modelfile.Tensor) {
	tensors["remembered_rows"] = modelfile.Vector(r.rows)
	tensors["masses"] = modelfile.Vector(r.masses)
	var lines []float64
	for unit, votes := range r.votes {
		for _, class := range slices.Sorted(maps.Keys(votes)) {
			lines = append(lines, float64(unit), float64(class), votes[class])
		}
	}
	tensors["votes"] = modelfile.Matrix(lines, voteFields)
}

func readRecord(file *modelfile.File, units, classes int) (*record, error) {
	r := newRecord(units)
	var lines []float64
	err := cmp.Or(
		readTensor(file, "remembered_rows", &r.rows, units),
		readTensor(file, "masses", &r.masses, units),
		readTensor(file, "votes", &lines, -1),
	)
	if err != nil {
		return nil, err
	}
	if len(lines)%voteFields != 0 || slices.Min(r.rows) < 0 || slices.Min(r.masses) < 0 {
		return nil, errInconsistent
	}
	for line := range slices.Chunk(lines, voteFields) {
		unit, class := line[0], line[1]
		if unit < 0 || unit >= float64(units) || class < unknownClass || class >= float64(classes) {
			return nil, errInconsistent
		}
		r.vote(int(unit), int32(class), line[2])
	}
	return r, nil
}
