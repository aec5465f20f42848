package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/describe"
	"github.com/topolearn/topolearn/engine/stm"
)

// standIn is a group of rows that are not at hand, such as those behind a prototype.
// It has their means, with NaN for a blank, and perhaps their categories' shares.
type standIn struct {
	rows   float64
	means  []float64
	shares [][]float64
}

// profileOfPrototypes stands in for the training rows' profile, which a model does not keep.
func (s *survey) profileOfPrototypes() *clusterProfile {
	names, ofUnits := s.clusterNames()
	members := make([][]standIn, len(names))
	for unit, scaled := range s.model.ScaledPrototypes() {
		if hits := s.units[unit].Hits; hits > 0 {
			members[ofUnits[unit]] = append(members[ofUnits[unit]], standIn{float64(hits), s.prototypes[unit], s.model.Pipeline().Shares(scaled)})
		}
	}
	p := s.newStandInProfile(s.model.Schema().Columns, members)
	p.source = "the prototypes, weighted by their training rows"
	p.widen(spreadWithinUnits(s.model, func(int) bool { return true }))
	p.finish()
	return p
}

// newStandInProfile takes each cluster's members. Its deviations are only those between them.
func (s *survey) newStandInProfile(columns []dataset.Column, members [][]standIn) *clusterProfile {
	names, _ := s.clusterNames()
	p := &clusterProfile{noun: s.clusterNoun(), columns: columns, overall: pool(columns, slices.Concat(members...))}
	for index, own := range members {
		if own != nil {
			summary := pool(columns, own)
			p.clusters = append(p.clusters, cluster{name: names[index], index: index, share: summary.Weight / float64(rowsWon(s.units)), summary: summary})
		}
	}
	return p
}

// widen adds the spread of the rows within the stand-ins to the spread between them.
func (p *clusterProfile) widen(within []float64) {
	for j, spread := range within {
		p.overall.Columns[j].Deviation = math.Hypot(p.overall.Columns[j].Deviation, spread)
	}
}

func (p *clusterProfile) finish() {
	p.keepLargest()
	for at, c := range p.clusters {
		p.clusters[at].sentence = p.compare(c).Sentence(c.share)
	}
}

func pool(columns []dataset.Column, members []standIn) (summary describe.Summary) {
	for _, member := range members {
		summary.Weight += member.rows
	}
	for j, column := range columns {
		if column.Categories == nil {
			summary.Columns = append(summary.Columns, poolNumbers(members, j))
		} else {
			summary.Columns = append(summary.Columns, poolCategories(members, j, summary.Weight))
		}
	}
	return summary
}

func poolNumbers(members []standIn, j int) describe.ColumnSummary {
	var means, rows []float64
	for _, member := range members {
		if !math.IsNaN(member.means[j]) {
			means = append(means, member.means[j])
			rows = append(rows, member.rows)
		}
	}
	// Means cannot tell which values the rows had, nor that none was below 0.
	pooled := describe.ColumnSummary{Known: floats.Sum(rows), Typical: math.NaN(), Least: math.NaN(), Zeros: math.NaN(), Ones: math.NaN()}
	if means != nil {
		pooled.Typical, pooled.Deviation = stat.PopMeanStdDev(means, rows)
	}
	if len(means) == 1 {
		pooled.Deviation = 0
	}
	return pooled
}

func poolCategories(members []standIn, j int, rows float64) describe.ColumnSummary {
	pooled := describe.ColumnSummary{Known: rows, Typical: math.NaN()}
	if len(members) == 0 || members[0].shares == nil {
		return pooled
	}
	pooled.Shares = make([]float64, len(members[0].shares[j]))
	for _, member := range members {
		floats.AddScaled(pooled.Shares, member.rows/rows, member.shares[j])
	}
	pooled.Typical = float64(floats.MaxIdx(pooled.Shares))
	for k, share := range pooled.Shares {
		// A prototype's shares are rounded, and through principal components may be out of range.
		pooled.Shares[k] = min(1, max(0, math.Round(share*1e6)/1e6))
	}
	return pooled
}

// spreadWithinUnits estimates each column's deviation round the prototypes of some units,
// as if all features had an equal part of the rows' distances. It is nil where features
// mix columns, and for cosine distance.
func spreadWithinUnits(model *stm.Model, counts func(unit int) bool) []float64 {
	pipeline := model.Pipeline()
	width := float64(len(pipeline.Features()))
	centre := make([]float64, len(pipeline.Features()))
	var rows, distances float64
	units := model.Units()
	for unit, scaled := range model.ScaledPrototypes() {
		if hits := float64(units[unit].Hits); hits > 0 && counts(unit) {
			floats.AddScaled(centre, hits, scaled)
			rows += hits
			distances += hits * units[unit].MeanDistance
		}
	}
	step := distances / rows / math.Sqrt(width)
	switch metric := model.Settings().Metric; {
	case rows == 0 || pipeline.Sources() == nil || metric == stm.Cosine:
		return nil
	case metric == stm.Manhattan:
		step = distances / rows / width
	}
	floats.Scale(1/rows, centre)
	floats.AddConst(step/2, centre)
	spreads := pipeline.Invert(slices.Clone(centre))
	floats.AddConst(-step, centre)
	floats.Sub(spreads, pipeline.Invert(centre))
	return spreads
}

// clusterProfile takes its values only from what the redacted page shows anyway, so it has no categories' shares.
func (m *redactedMap) clusterProfile() *clusterProfile {
	names, ofUnits := m.clusterNames()
	values := m.profiles
	if values == nil {
		values = m.values
	}
	rows := make([]int, len(names))
	for unit, index := range ofUnits {
		rows[index] += m.units[unit].Hits
	}
	members := make([][]standIn, len(names))
	for index, means := range values {
		if !m.redaction.hides(rows[index]) && !isBlank(means) {
			members[index] = []standIn{{rows: float64(rows[index]), means: means}}
		}
	}
	p := m.newStandInProfile(m.columns, members)
	if m.data == nil {
		p.source = "the prototypes that are not blank"
		p.widen(spreadWithinUnits(m.model, func(unit int) bool { return !isBlank(m.values[unit]) }))
	} else {
		p.source = "the " + m.rowsName()
		m.takeDeviations(p)
	}
	p.finish()
	return p
}

// takeDeviations takes those of the rows in units that are not blank. They only set colours and the order of columns.
func (m *redactedMap) takeDeviations(p *clusterProfile) {
	var shown []int
	for i, prediction := range m.predictions {
		if !prediction.Skipped && m.crowded[prediction.Unit] {
			shown = append(shown, i)
		}
	}
	for j, column := range describe.New(m.data, "").Summarise(shown).Columns[:len(p.columns)] {
		if column.Known >= fewestUnredacted {
			p.overall.Columns[j].Deviation = column.Deviation
			p.overall.Columns[j].Least = column.Least
		}
	}
}
