package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/digits"
)

// driftSection compares the data with the training rows.
type driftSection struct {
	Words           []string
	Shares, Columns []driftLine
}

type driftLine struct{ Name, Now, Trained, Change string }

// driftSection is nil without data, and for the training rows themselves.
func (s *survey) driftSection(ctx context.Context) (*driftSection, error) {
	if s.data == nil || s.redaction.hides(rowsWon(s.units)) {
		return nil, nil
	}
	if s.redaction != nil && s.model.WeighsRows() {
		// A cluster's share in training could be the weight of one row.
		return nil, nil
	}
	if s.model.Schema().WeightColumn != "" && s.data.RowWeights() == nil {
		// Plain counts cannot be compared with the weighted ones of training.
		return nil, nil
	}
	scores, drift, err := model.Map{Model: s.model}.Monitor(ctx, s.data.Large().Parts(), nil, s.device)
	if err != nil || scores.SeenRows == scores.Rows {
		return nil, err
	}
	section := &driftSection{Words: s.driftWords(drift), Shares: s.shareChanges()}
	// The mean of all rows, less those of the clusters that are shown, would give back a blank one's.
	if s.redaction != nil || s.model.Schema().ImageShape != nil {
		return section, nil
	}
	for _, c := range drift.Columns {
		shown := digits.ToCompare(c.Mean, c.TrainingMean)
		section.Columns = append(section.Columns, driftLine{c.Name, digits.Text(c.Mean, shown), digits.Text(c.TrainingMean, shown), fmt.Sprintf("%+.2f", c.Shift)})
	}
	return section, nil
}

func (s *survey) driftWords(drift stm.Drift) []string {
	// With two clusters, chance alone passes this about once in sixty times, and with more, less often.
	const timesChance = 3
	verdict := "These rows fall into the " + s.clusterNoun() + "s much as the training rows did."
	if drift.Total > timesChance*drift.ByChance {
		verdict = "These rows have drifted from the training rows."
	}
	return []string{verdict, fmt.Sprintf("To give the training rows' shares, %s of them would have to change %s; chance alone gives about %s.",
		percent(drift.Total), s.clusterNoun(), percent(drift.ByChance))}
}

// shareChanges lists the clusters whose shares changed most.
func (s *survey) shareChanges() (lines []driftLine) {
	type change struct {
		name                string
		rows, trainedRows   int
		share, trainedShare float64
	}
	names, ofUnits := s.clusterNames()
	changes := make([]change, len(names))
	trained := s.model.Units()
	trainedShares := s.model.TrainingShares()
	for unit, index := range ofUnits {
		changes[index].name = names[index]
		changes[index].rows += s.units[unit].Hits
		changes[index].trainedRows += trained[unit].Hits
		changes[index].trainedShare += trainedShares[unit]
	}
	total := 0.0
	for i, p := range s.predictions {
		if !p.Skipped {
			changes[ofUnits[p.Unit]].share += weights.Of(s.data, i)
			total += weights.Of(s.data, i)
		}
	}
	for index := range changes {
		changes[index].share /= total
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return s.redaction.hides(min(c.rows, c.trainedRows)) })
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Compare(math.Abs(b.share-b.trainedShare), math.Abs(a.share-a.trainedShare))
	})
	for _, c := range changes[:min(len(changes), mostClusters)] {
		lines = append(lines, driftLine{c.name, percent(c.share), percent(c.trainedShare), fmt.Sprintf("%+.1f", 100*(c.share-c.trainedShare))})
	}
	return lines
}
