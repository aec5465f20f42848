package stm

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// Drift says how some rows differ from those that trained a map.
type Drift struct {
	// Total, from 0 to 1, is half the summed differences between the two sets'
	// shares of the segments or, if there are none, of the units.
	Total float64 `json:"drift"`
	// ByChance is about the Total of as many rows from the training rows' own source.
	ByChance float64 `json:"drift_by_chance"`
	// Segments has them all, and Columns the ten that moved most, largest first.
	Segments []SegmentDrift `json:"drift_segments,omitempty"`
	Columns  []ColumnDrift  `json:"drift_columns"`
}

// SegmentDrift is a segment's share of the rows, and of the training rows.
type SegmentDrift struct {
	Segment       string  `json:"segment"`
	Share         float64 `json:"share"`
	TrainingShare float64 `json:"training_share"`
}

// ColumnDrift compares the rows' mean with the training rows', which is taken from the prototypes.
type ColumnDrift struct {
	// Name is a column, COLUMN=CATEGORY or, where features mix columns, a feature.
	Name string `json:"name"`
	// The means are found in scaled space, and given in the column's units or as the category's share.
	Mean         float64 `json:"mean"`
	TrainingMean float64 `json:"training_mean"`
	// Shift is their difference in scaled space: in deviations, if the column is standardised.
	Shift float64 `json:"shift"`
}

const mostDriftColumns = 10

// Monitor is [Model.EvaluateParts], and in the same pass finds the rows' drift, and scores the segments.
func (m *Model) Monitor(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, Drift, error) {
	t := rows.NewTotals(len(m.hits), m.space.Width())
	segments := m.newSegmentTally(rows.On(device))
	scores, err := m.evaluate(ctx, parts, ranks, device, func(a *assignment) {
		t.Add(a.data, a.table, a.Winners, a.skipped)
		segments.add(a)
	})
	if err != nil {
		return scores, Drift{}, err
	}
	if err := t.Pool(ctx, ranks); err != nil {
		return scores, Drift{}, err
	}
	if err := segments.score(ctx, ranks, &scores); err != nil {
		return scores, Drift{}, err
	}
	hits := make([]float64, len(t.Hits))
	for unit := range hits {
		hits[unit] = t.Hits[unit].Total()
	}
	// This is never under the mean weight, unless the squares of tiny weights have vanished.
	rowWeight := max(t.Squares.Total()/total(hits), total(hits)/float64(scores.Rows))
	drift := m.shareDrift(hits, rowWeight)
	drift.Columns = m.columnDrift(t, total(hits))
	return scores, drift, nil
}

// TrainingShares returns each unit's share of the training rows, which drift is measured
// against. Rows count for their own weights, but not for their classes'.
func (m *Model) TrainingShares() []float64 {
	shares := slices.Clone(m.plainHits())
	count := max(1, total(shares))
	for unit := range shares {
		shares[unit] /= count
	}
	return shares
}

// shareDrift takes the weight that a row has for the purposes of chance: Σw²/Σw.
func (m *Model) shareDrift(hits []float64, rowWeight float64) (d Drift) {
	segments := m.Segments()
	own, trained := m.bySegment(segments, hits), m.bySegment(segments, m.plainHits())
	count, trainedCount := total(own), max(1, total(trained))
	trainedWeight := max(1, rowWeight)
	for group := range own {
		share, trainedShare := own[group]/count, trained[group]/trainedCount
		d.Total += math.Abs(share - trainedShare)
		d.ByChance += chanceGap(own[group]/rowWeight+trained[group]/trainedWeight, count/rowWeight, trainedCount/trainedWeight)
		if segments != nil {
			d.Segments = append(d.Segments, SegmentDrift{segments[group], share, trainedShare})
		}
	}
	d.Total = min(1, d.Total/2)
	d.ByChance = min(1, d.ByChance/2)
	slices.SortStableFunc(d.Segments, func(a, b SegmentDrift) int {
		return cmp.Compare(math.Abs(b.Share-b.TrainingShare), math.Abs(a.Share-a.TrainingShare))
	})
	return d
}

// bySegment totals the units' counts by segment, if there are segments.
func (m *Model) bySegment(segments []string, counts []float64) []float64 {
	if segments == nil {
		return counts
	}
	byName := map[string]float64{}
	for unit, count := range counts {
		byName[m.segment(unit)] += count
	}
	totals := make([]float64, len(segments))
	for at, name := range segments {
		totals[at] = byName[name]
	}
	return totals
}

// chanceGap is the mean gap between a group's shares of two sets, of a and b rows,
// if its members were dealt to them at random.
func chanceGap(members, a, b float64) float64 {
	variance := members * (a / (a + b)) * (b / (a + b)) * (1 - members/(a+b))
	// A count's mean deviation is a normal one's or, if the count is mostly 0, twice its variance.
	return float64(min(math.Sqrt(2*variance/math.Pi), 2*variance) * (1/a + 1/b))
}

// columnDrift takes the weight of all the rows.
func (m *Model) columnDrift(t *rows.Totals, count float64) []ColumnDrift {
	trained := m.meanPrototype()
	// A column that no row has has not moved.
	own := slices.Clone(trained)
	for j := range own {
		if present := count - t.Lacking[j].Total(); present > count*0x1p-40 {
			own[j] = t.Sums[j].Total() / present
		}
	}
	features, trainedFeatures := m.space.Features(own), m.space.Features(trained)
	means, trainedMeans := m.shownFeatures(own), m.shownFeatures(trained)
	columns := make([]ColumnDrift, len(means))
	for j, name := range m.space.Pipeline.Features()[:len(means)] {
		columns[j] = ColumnDrift{name, means[j], trainedMeans[j], features[j] - trainedFeatures[j]}
	}
	slices.SortStableFunc(columns, func(a, b ColumnDrift) int { return cmp.Compare(math.Abs(b.Shift), math.Abs(a.Shift)) })
	return columns[:min(len(columns), mostDriftColumns)]
}

// shownFeatures gives each feature of a point in its column's units, or as its category's share.
func (m *Model) shownFeatures(point []float64) (shown []float64) {
	features := m.space.Features(point)
	if m.space.Pipeline.Sources() == nil {
		return features
	}
	original := m.space.Original(point)
	for j, shares := range m.space.Pipeline.Shares(features) {
		if shares == nil {
			shares = original[j : j+1]
		}
		shown = append(shown, shares...)
	}
	return shown
}
