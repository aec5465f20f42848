package main

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// evaluate scores any model, and gives a map's drift too.
func evaluate(ctx context.Context, m view, parts iter.Seq2[*dataset.Dataset, error], device backend.Backend) (evaluation, error) {
	if asMap, isMap := m.(mapView); isMap {
		scores, drift, err := asMap.Monitor(ctx, parts, nil, device)
		return evaluation{scores, &drift}, err
	}
	scores, err := m.EvaluateParts(ctx, parts, nil, device)
	return evaluation{Scores: scores}, err
}

func describeDrift(p *page, d stm.Drift) {
	const shown = 5
	groups := "segments"
	if d.Segments == nil {
		groups = "units"
	}
	p.linef("The drift over the %s is %.3f, where chance alone gives about %.3f.", groups, d.Total, d.ByChance)
	if d.Segments != nil {
		p.line()
		p.line("segment", "share", "in training")
	}
	for _, s := range d.Segments[:min(shown, len(d.Segments))] {
		p.line(s.Segment, percent(s.Share), percent(s.TrainingShare))
	}
	p.line()
	p.line("column", "mean", "in training", "scaled shift")
	for _, c := range d.Columns[:min(shown, len(d.Columns))] {
		means := toldApart(c.Mean, c.TrainingMean)
		p.line(c.Name, means[0], means[1], c.Shift)
	}
}
