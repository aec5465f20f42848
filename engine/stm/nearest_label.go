package stm

import (
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// labelByNearest gives a unit without a label that of the nearest prototype with one.
// It is a search for winners, whose rows are the prototypes that lack a label.
func (f *fitting) labelByNearest(ctx context.Context, labels []int32, prototypes []float32) (err error) {
	const unitsPerReport = 4096
	width := f.rows.Width()
	var bare []int
	var known []int32
	var labelled []float32
	for unit, label := range labels {
		if label < 0 {
			bare = append(bare, unit)
		} else {
			known = append(known, label)
			labelled = append(labelled, prototypes[unit*width:][:width]...)
		}
	}
	if bare == nil {
		return nil
	}
	host, err := f.rows.Host()
	if err != nil {
		return err
	}
	session, err := host.OpenMap(ctx, backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: len(labels), Floats: prototypes}},
		Rows:   len(labels), Columns: width, Units: len(known), Groups: 1,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	if err := session.SetPrototypes(labelled); err != nil {
		return err
	}
	done := 0
	for units := range slices.Chunk(bare, unitsPerReport) {
		nearest := make([]int32, len(units))
		if err := session.Assign(ctx, backend.Search{Rows: units, Winners: nearest}); err != nil {
			return err
		}
		for at, unit := range units {
			labels[unit] = known[nearest[at]]
		}
		done += len(units)
		f.reportStep("labelling units", done, len(bare))
	}
	return nil
}

func (c Config) reportStep(step string, done, total int) {
	if c.StepProgress != nil {
		c.StepProgress(step, done, total)
	}
}
