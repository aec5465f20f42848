package stm

import (
	"cmp"
	"context"
	"errors"

	"github.com/topolearn/topolearn/engine/dataset"
)

const (
	// Auto is the Config.Segments, or the Config.Units of k-means, that tries a range and chooses: see [Model.ChooseSegments].
	Auto = -1
	// NoRefits is the number of Refits that leaves stability unmeasured.
	NoRefits = -1
)

// Assess measures the model's segments or, for k-means without any, its units, on up to
// 10,000 of some rows. Of the options it takes Refits, Backend and Notice. Segments that
// were drawn by hand have no stability.
func (m *Model) Assess(ctx context.Context, data *dataset.Large, options SegmentOptions) (Assessment, error) {
	if !m.Clusters() {
		return Assessment{}, errors.New("the map has no segments to assess: make some first")
	}
	settings := m.description.Settings
	options.Linkage, options.Connected = settings.Linkage, settings.Connected
	p, err := newPanel(ctx, data, settings, options)
	if err != nil {
		return Assessment{}, err
	}
	if err := p.seat(ctx, m); err != nil {
		return Assessment{}, err
	}
	count := cmp.Or(settings.Segments, settings.Units)
	own := grouping{count: count, ofRows: regrouped(p.winners, m.groupOfUnits())}
	switch {
	case settings.Segments == 0:
		own.ofRefits, err = p.refitUnits(ctx, m.refitConfig())
	case settings.Linkage != "":
		own.ofRefits, err = p.refitSegments(ctx, count)
	default:
		p.noticef("there is no stability, since the model does not say how its segments were made: make them again to measure it")
	}
	if err != nil {
		return Assessment{}, err
	}
	candidates, err := p.judge(ctx, own)
	if err != nil {
		return Assessment{}, err
	}
	return Assessment{Candidate: candidates[0]}, nil
}

// ChooseSegments is [Model.SegmentBy] with the best number of segments from 2 to 12, or up to
// 30 if the rows look to have more. That is the most groups that are Clear or, if there are none, the
// best silhouette among the stable. If data is nil, it goes by silhouettes that are estimated
// from the prototypes.
func (m *Model) ChooseSegments(ctx context.Context, data *dataset.Large, options SegmentOptions) (*Model, Assessment, error) {
	options = options.resolved()
	p, err := newPanel(ctx, data, m.description.Settings, options)
	if err != nil {
		return nil, Assessment{}, err
	}
	if err := p.seat(ctx, m); err != nil {
		return nil, Assessment{}, err
	}
	l, err := m.link(ctx, options, mostCandidates)
	if err != nil {
		return nil, Assessment{}, err
	}
	chosen, err := p.choose(ctx, m.occupiedUnits(), func(count int) (grouping, error) {
		groups, err := l.cut(ctx, count)
		if err != nil {
			return grouping{}, err
		}
		ofRefits, err := p.refitSegments(ctx, count)
		return grouping{count, regrouped(p.winners, groups), ofRefits}, err
	})
	if err != nil {
		return nil, Assessment{}, err
	}
	segmented, err := m.SegmentBy(ctx, chosen.Count, options)
	return segmented, chosen, err
}

// chooseUnits resolves Auto units, by k-means on a sample of the rows.
func (f *fitting) chooseUnits(ctx context.Context, data *dataset.Large) error {
	// A run that settles on a poor answer would be taken for a sign of the wrong number.
	const restarts = 10
	if err := f.Validate(); err != nil {
		return err
	}
	f.Restarts = cmp.Or(f.Restarts, restarts)
	p, err := newPanel(ctx, data, f.Config, f.segmentOptions())
	if err != nil {
		return err
	}
	// One unit is enough to prepare the rows.
	single, err := p.fit(ctx, p.sample, Config{
		Kind: KMeans, Units: 1, Preparation: f.Preparation, Pipeline: f.Pipeline, Metric: f.Metric, Seed: f.Seed,
		Epochs: f.Epochs, Mode: f.Mode, BatchSize: f.BatchSize, Rate: f.Rate, Tolerance: f.Tolerance, Start: f.Start,
	})
	if err != nil {
		return err
	}
	if err := p.seat(ctx, single); err != nil {
		return err
	}
	config := single.refitConfig()
	config.Restarts = f.Restarts
	chosen, err := p.choose(ctx, p.distinctPoints(), func(count int) (grouping, error) {
		config.Units = count
		ofRows, err := p.fitWinners(ctx, p.sample, config)
		if err != nil {
			return grouping{}, err
		}
		ofRefits, err := p.refitUnits(ctx, config)
		return grouping{count, ofRows, ofRefits}, err
	})
	if err != nil {
		return err
	}
	f.Units = chosen.Count
	f.report(chosen)
	return nil
}

// segment finishes a model that was just trained on some data, with the segments that were asked for.
func (f *fitting) segment(ctx context.Context, m *Model, data *dataset.Large) (_ *Model, err error) {
	if f.Segments == 0 {
		m.seal()
		return m, nil
	}
	m.start()
	var assessment Assessment
	if f.Segments == Auto {
		m, assessment, err = m.ChooseSegments(ctx, data, f.segmentOptions())
	} else {
		m, err = m.SegmentBy(ctx, f.Segments, f.segmentOptions())
		if err == nil && f.Assessed != nil {
			assessment, err = m.Assess(ctx, data, f.segmentOptions())
		}
	}
	if err != nil {
		return nil, err
	}
	f.report(assessment)
	return m, nil
}

func (f *fitting) report(assessment Assessment) {
	if f.Assessed != nil {
		f.Assessed(assessment)
	}
}
