package stm

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/cluster"
	"github.com/topolearn/topolearn/engine/internal/jsonnumber"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// panel is the sample of rows on which groupings are judged.
type panel struct {
	options SegmentOptions
	random  exact.Random
	// sample is what refits draw their rows from. It is nil if prototypes stand in for rows.
	sample *dataset.Dataset

	// The rest is set by seat.
	model *Model
	// points are the sample's rows that a silhouette is taken over, prepared. judged holds
	// the same rows as they came, and winners their units.
	points  cluster.Points
	judged  *dataset.Dataset
	winners []int
	metric  cluster.Metric
	// refits holds the maps that refitSegments has fitted.
	refits []refit
}

// newPanel takes a sample of data, which may be nil, weighted as for training with some settings.
func newPanel(ctx context.Context, data *dataset.Large, settings Config, options SegmentOptions) (*panel, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	// The refits are too small to gain from a card.
	host, err := rows.On(options.Backend).Host()
	if err != nil {
		return nil, err
	}
	options.Backend = host
	p := &panel{options: options, random: exact.NewRandom(settings.Seed, "stability")}
	if data == nil {
		p.options.Refits = NoRefits
		return p, nil
	}
	factors, err := settings.classWeights().Among(data.Outline().Classes()).Factors(ctx, data)
	if err != nil {
		return nil, err
	}
	weighted, err := weights.Apply(ctx, data, factors)
	if err != nil {
		return nil, err
	}
	if weighted != data {
		defer weighted.Close()
	}
	const fewestRows, mostRows, mostValues = 1000, 10_000, 1 << 22
	size := min(mostRows, max(fewestRows, mostValues/data.Outline().Schema().Width()))
	p.sample, err = weighted.Fetch(ctx, p.random.Choose(weighted.Len(), size))
	return p, err
}

func (p *panel) noticef(format string, args ...any) {
	Config{Notice: p.options.Notice}.noticef(format, args...)
}

// seat prepares the rows in a model's space.
func (p *panel) seat(ctx context.Context, m *Model) error {
	p.model = m
	if p.sample == nil {
		p.seatPrototypes()
		return nil
	}
	a, err := m.assign(ctx, p.sample, p.options.Backend, false)
	if err != nil {
		return err
	}
	kept := m.silhouetteSample()
	kept.Add(a.data, a.table, a.Search, a.skipped)
	if len(kept.Rows) == 0 {
		return p.sample.Errorf(-1, problemNothingToScore)
	}
	p.points = pointsOf(kept, rows.On(p.options.Backend))
	p.metric = m.metric(true)
	var indices []int
	for _, row := range kept.Rows {
		indices = append(indices, row.Index)
		p.winners = append(p.winners, int(row.Winner))
	}
	p.judged, err = p.sample.Subset(indices)
	return err
}

// distinctPoints counts no further than mostCandidates.
func (p *panel) distinctPoints() int {
	var distinct [][]float32
	for _, point := range p.points.Vectors {
		isCopy := func(other []float32) bool { return slices.Equal(point, other) }
		if len(distinct) < mostCandidates && !slices.ContainsFunc(distinct, isCopy) {
			distinct = append(distinct, point)
		}
	}
	return len(distinct)
}

// grouping parts a panel's points into count groups: by the model, and by each refit.
type grouping struct {
	count    int
	ofRows   []int
	ofRefits [][]int
}

// regrouped returns the group of each of some units.
func regrouped(units, groupOf []int) []int {
	groups := make([]int, len(units))
	for i, unit := range units {
		groups[i] = groupOf[unit]
	}
	return groups
}

// judge measures several groupings in one pass over the pairs of points.
func (p *panel) judge(ctx context.Context, groupings ...grouping) ([]Candidate, error) {
	var all [][]int
	for _, g := range groupings {
		all = append(all, g.ofRows)
	}
	silhouettes, err := p.points.Silhouettes(ctx, p.metric, silhouetteRows(p.model.space.Width()), all...)
	if err != nil {
		return nil, err
	}
	var candidates []Candidate
	for at, g := range groupings {
		c := Candidate{Count: g.count, Silhouette: jsonnumber.Of(silhouettes[at]), Stability: p.stability(g.ofRefits)}
		// Rows are lumped at their prototypes, and would seem to thin out anywhere.
		if p.sample != nil {
			c.parted = p.points.Parted(g.ofRows)
		}
		c.Clear = c.parted > 0 && !c.isUnstable()
		candidates = append(candidates, c)
	}
	return candidates, nil
}

// stability is the mean agreement of all pairs of refits.
func (p *panel) stability(refits [][]int) *float64 {
	var sum, pairs float64
	for a := range refits {
		for b := range a {
			sum += cluster.AgreementOf(refits[a], refits[b], p.points.Weights)
			pairs++
		}
	}
	return jsonnumber.Of(sum / pairs)
}

// The numbers of groups that are tried: up to usualCandidates, and on to mostCandidates
// if the rows are still parted at that many.
const usualCandidates, mostCandidates = 12, 30

// choose tries no more groups than most.
func (p *panel) choose(ctx context.Context, most int, group func(count int) (grouping, error)) (Assessment, error) {
	// Groups of one or two rows would say nothing.
	most = min(most, max(2, len(p.winners)/3))
	var candidates []Candidate
	count := min(2, most)
	for _, last := range []int{usualCandidates, mostCandidates} {
		var groupings []grouping
		for ; count <= min(last, most); count++ {
			g, err := group(count)
			if err != nil {
				return Assessment{}, fmt.Errorf("trying %d groups: %w", count, err)
			}
			groupings = append(groupings, g)
		}
		judged, err := p.judge(ctx, groupings...)
		if err != nil {
			return Assessment{}, err
		}
		candidates = append(candidates, judged...)
		if count > most || !slices.ContainsFunc(candidates[max(0, len(candidates)-3):], func(c Candidate) bool { return 2*c.parted > c.Count }) {
			break
		}
	}
	chosen := choose(candidates)
	chosen.FromPrototypes = p.sample == nil
	p.noticef("groups: %d, of %d to %d that were tried", chosen.Count, candidates[0].Count, count-1)
	if !chosen.Clear && p.sample != nil {
		p.noticef("warning: the rows have no clear groups")
	}
	return chosen, nil
}
