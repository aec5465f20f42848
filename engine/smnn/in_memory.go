package smnn

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// trainInMemory trains and scores on t.rows, which are all the rows, in one session.
func trainInMemory(ctx context.Context, t *training, data *dataset.Large, loop *epochLoop) error {
	m := t.model
	without, err := locateShared(ctx, t, data.Options().Ranks)
	if err != nil {
		return err
	}
	t.leaving.count(t.rows, t.own)
	m.quantiles = quantile.ForFresh(t.leaving.distances(t.rows, t.own, without))
	teachesOwn := t.start(without)

	rows := newSessionRows(t, without)
	var train func(backend.SimplicialSession) error
	if t.Epochs != NoEpochs {
		rows.addBatches(teachesOwn)
		loop.restore()
		train = func(session backend.SimplicialSession) error {
			batches := upTo(len(rows.spec.BatchStarts) - 1)
			epoch := func(rate float64) (float64, error) {
				loss, err := session.Step(ctx, batches, rate)
				return loss / float64(t.rows.data.Len()), err
			}
			return loop.run(epoch, func() error { return session.Weights(m.weights) })
		}
	}
	rows.addUnscoredPoints()

	device := t.Backend
	if train != nil && t.BatchSize == 1 {
		// With one row a step, a card would spend all its time on launches.
		if device, err = cpu.New(cpu.Options{Threads: t.threads(), Kernels: m.kernels.Name}); err != nil {
			return err
		}
	}
	logits, err := m.sessionLogits(ctx, device, rows.spec, train)
	if err != nil {
		return err
	}
	m.description.Training, err = rows.score(ctx, logits)
	return err
}

// locateShared gives each rank a share of the points to locate, each without its
// own vertex, and all of the results.
func locateShared(ctx context.Context, t *training, ranks dataset.Ranks) (*located, error) {
	points := t.rows.size()
	rank, sharers := 0, 1
	if ranks != nil {
		rank, sharers = ranks.Rank(), ranks.Size()
	}
	first, end := points*rank/sharers, points*(rank+1)/sharers
	own, err := t.model.geometry(t.model.kernels).locate(ctx, search{
		rows: t.rows.points.Slice(first, end), skips: t.own[first:end], threads: t.threads(),
		progress: func(done int) { t.report(Progress{Located: min(points, done*sharers), Rows: points}) },
	})
	if err != nil || ranks == nil {
		return own, err
	}
	shares, err := collective.Gather(ctx, ranks, own)
	all := newLocated(points, len(own.Values)*sharers)
	for _, share := range shares {
		for i, r := range share.Remoteness {
			all.add(share.face(i), r)
		}
	}
	return all, err
}

// sessionRows lays out the rows of a fit's session: the batches, and after them
// each point that is scored by other coordinates than any of its rows trains with.
type sessionRows struct {
	*training
	// without holds each point's coordinates without its own vertex.
	without *located
	spec    backend.SimplicialSpec
	// scoredBy holds the row of spec that scores each point, or -1.
	scoredBy []int
}

func newSessionRows(t *training, without *located) *sessionRows {
	spec := backend.SimplicialSpec{
		Coordinates: newCoordinates(t.rows.data.Len(), len(without.Values)+t.rows.data.Len()),
		Passes:      max(0, t.Epochs-len(t.model.description.History.Errors)),
	}
	return &sessionRows{t, without, spec, slices.Repeat([]int{-1}, t.rows.size())}
}

// add appends a row of a point, which lies on its own vertex or else does without that.
func (s *sessionRows) add(point, class int, onOwn bool) {
	face := s.without.face(point)
	if onOwn {
		face = ownFace(s.own[point])
	}
	if onOwn == s.leaving.stays(s.own[point]) {
		s.scoredBy[point] = s.spec.Coordinates.Rows()
	}
	appendFace(&s.spec.Coordinates, face)
	s.spec.Labels = append(s.spec.Labels, int32(class))
}

// addBatches shuffles the training rows once, and cuts them into batches.
func (s *sessionRows) addBatches(teachesOwn teaching) {
	// A member is a row's point, and its index among that point's rows.
	type member struct{ point, index int }
	all := make([]member, 0, s.rows.data.Len())
	for p, members := range s.rows.members {
		for index := range members {
			all = append(all, member{p, index})
		}
	}
	lots := exact.NewRandom(s.Seed, "lots")
	for at, k := range exact.NewRandom(s.Seed, "batches").Sample(len(all), len(all)) {
		if at%s.BatchSize == 0 {
			s.spec.BatchStarts = append(s.spec.BatchStarts, at)
		}
		p, index := all[k].point, all[k].index
		// A point's rows are in order of class, so their lots start at a random number.
		s.add(p, s.rows.data.Class(s.rows.members[p][index]), teachesOwn(s.own[p], drawLot(lots, p)+index))
	}
	s.spec.BatchStarts = append(s.spec.BatchStarts, len(all))
}

func (s *sessionRows) addUnscoredPoints() {
	for p, row := range s.scoredBy {
		if row < 0 {
			s.add(p, s.rows.class(p), s.leaving.stays(s.own[p]))
		}
	}
}

// score scores each training row as if it were left out, given the session's logits.
func (s *sessionRows) score(ctx context.Context, logits vector.Rows) (Scores, error) {
	predictions, err := s.model.predictions(ctx, s.threads(), s.without, func(p int) []float64 { return logits.At(s.scoredBy[p]) })
	if err != nil {
		return Scores{}, err
	}
	pointOf := make([]int, s.rows.data.Len())
	for p, members := range s.rows.members {
		for _, i := range members {
			pointOf[i] = p
		}
	}
	t := newTally()
	err = t.addRows(s.model, s.rows.data, func(i int) *Prediction { return &predictions[pointOf[i]] })
	return t.scores(s.model), err
}
