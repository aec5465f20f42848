package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

const usualRefits, mostRefits = 5, 100

// refit is a map that was trained on some of a panel's rows, and the winners of all that are judged.
type refit struct {
	*linking
	winners []int
}

// refitConfig returns the settings that train a map like this one, in the same space.
func (m *Model) refitConfig() Config {
	c := m.Settings()
	like := Config{
		Kind: c.Kind, Grid: c.Grid, Units: c.Units, Pipeline: m.Pipeline(), Metric: c.Metric, Kernel: c.Kernel, Seed: c.Seed,
		Restarts: c.Restarts, Anchors: c.Anchors, AnchorSigma: c.AnchorSigma, WinnerInClass: c.WinnerInClass, Rule: c.Rule,
	}
	// A given start is not saved, and the schedule that went with it, or with an encoder, does not suit a fresh map.
	if c.Start != StartGiven && c.Encoder == nil {
		like.Start, like.Sigma = c.Start, c.Sigma
		like.Epochs, like.Tolerance = c.Epochs, c.Tolerance
		like.Mode, like.BatchSize, like.Rate = c.Mode, c.BatchSize, c.Rate
	}
	return like
}

func (p *panel) fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	config.Backend = p.options.Backend
	return Fit(ctx, data, config)
}

func (p *panel) winnersBy(ctx context.Context, m *Model) (winners []int, err error) {
	a, err := m.assign(ctx, p.judged, p.options.Backend, false)
	if err != nil {
		return nil, err
	}
	for _, winner := range a.Winners {
		winners = append(winners, int(winner))
	}
	return winners, nil
}

func (p *panel) fitWinners(ctx context.Context, data *dataset.Dataset, config Config) ([]int, error) {
	m, err := p.fit(ctx, data, config)
	if err != nil {
		return nil, err
	}
	return p.winnersBy(ctx, m)
}

// eachResample calls use with a random four fifths of the sample and another seed, once for each
// refit. Rows that cannot train a map, as when an STM's lack labels, only cost the stability: it
// then reports that not all went well, and makes no later refits either.
func (p *panel) eachResample(ctx context.Context, config Config, use func(*dataset.Dataset, Config) error) (ok bool, err error) {
	for at := range cmp.Or(p.options.Refits, usualRefits) {
		random := p.random.Fork(at)
		resampled, err := p.sample.Subset(random.Choose(p.sample.Len(), max(1, p.sample.Len()*4/5)))
		if err != nil {
			return false, err
		}
		config.Seed = random.Fork(0).Hash(0)
		err = errOwnOperator
		if !p.model.HasOwnOperator() {
			err = use(resampled, config)
		}
		if err != nil && ctx.Err() == nil {
			p.noticef("there is no stability, since a refit failed: %v", err)
			p.options.Refits = NoRefits
		}
		if err != nil {
			return false, ctx.Err()
		}
	}
	return true, nil
}

var errOwnOperator = errors.New("an operator of your own is not saved")

// refitUnits returns each refit's winners.
func (p *panel) refitUnits(ctx context.Context, config Config) (all [][]int, err error) {
	ok, err := p.eachResample(ctx, config, func(data *dataset.Dataset, config Config) error {
		// A resample may have too few distinct rows for all the units.
		config.Units = distinctRows(data, config.Units)
		winners, err := p.fitWinners(ctx, data, config)
		all = append(all, winners)
		return err
	})
	if !ok {
		return nil, err
	}
	return all, nil
}

// refitSegments returns the segments by each refit. The maps are fitted once, for all counts.
func (p *panel) refitSegments(ctx context.Context, count int) (all [][]int, err error) {
	const manyUnits = 5000
	if p.refits == nil {
		if len(p.model.hits) >= manyUnits && p.options.Refits != NoRefits {
			p.noticef("stability takes several refits, which are slow for so many units: " + option.Refits + " can leave them out")
		}
		ok, err := p.eachResample(ctx, p.model.refitConfig(), func(data *dataset.Dataset, config Config) error {
			return p.addRefit(ctx, data, config, max(count, mostCandidates))
		})
		if !ok {
			p.refits = nil
			return nil, err
		}
	}
	for _, r := range p.refits {
		groups, err := r.cut(ctx, min(count, len(r.points.Vectors)))
		if err != nil {
			return nil, err
		}
		all = append(all, regrouped(r.winners, groups))
	}
	return all, nil
}

func (p *panel) addRefit(ctx context.Context, data *dataset.Dataset, config Config, mostSegments int) error {
	m, err := p.fit(ctx, data, config)
	if err != nil {
		return err
	}
	l, err := m.link(ctx, p.options, mostSegments)
	if err != nil {
		return err
	}
	winners, err := p.winnersBy(ctx, m)
	p.refits = append(p.refits, refit{l, winners})
	return err
}

// distinctRows counts no further than most.
func distinctRows(data *dataset.Dataset, most int) int {
	seen := map[string]bool{}
	for i := 0; i < data.Len() && len(seen) < most; i++ {
		seen[fmt.Sprint(data.Row(nil, i))] = true
	}
	return len(seen)
}
