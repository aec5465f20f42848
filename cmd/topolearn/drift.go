package main

import (
	"github.com/topolearn/topolearn/engine/stm"
)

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
