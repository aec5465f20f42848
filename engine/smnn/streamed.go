package smnn

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// stream trains a model on one rank's rows, which are in a file as coordinates.
type stream struct {
	*training
	data    *dataset.Large
	file    *batchFile
	classes int
	sums    *gradientSums

	teachesOwn teaching
}

// trainOnStream trains and scores on all the rows, of which t.rows is a sample.
func trainOnStream(ctx context.Context, t *training, data *dataset.Large, loop *epochLoop) (err error) {
	m := t.model
	m.description.Rows = data.Len()
	s := &stream{training: t, data: data, classes: len(m.description.Classes)}
	var without *located
	if t.Method == Local {
		if without, err = m.geometry(m.kernels).locate(ctx, t.firstPoints(mostTrialPoints)); err != nil {
			return err
		}
	}
	s.teachesOwn = t.start(without)
	// The sample has served, and its memory is needed for the rows that stream.
	t.rows = nil
	if s.file, err = newBatchFile(min(mostBatches, (data.Len()-1)/max(1, t.BatchSize)+1)); err != nil {
		return err
	}
	defer s.file.Close()
	if err := s.locate(ctx); err != nil {
		return err
	}
	start, err := s.file.put(m.weights)
	if err != nil {
		return err
	}
	loop.restore()
	s.sums = newGradientSums(m.Vertices(), s.classes, data.Len(), t.threads())
	if err := loop.run(func(rate float64) (float64, error) { return s.epoch(ctx, rate, 0) }, func() error { return nil }); err != nil {
		return err
	}
	return s.score(ctx, start)
}

// sampledRow is a row's own vertex, or -1, its lot, and its distance without that. Its
// fields travel between ranks.
type sampledRow struct {
	Own      int32
	Lot      int
	Distance float64
}

// locate writes each row in the batch that its hash chooses, and counts the rows on each vertex.
func (s *stream) locate(ctx context.Context) error {
	random := exact.NewRandom(s.Seed, "batches")
	lots := exact.NewRandom(s.Seed, "lots")
	inSample := quantile.Sampler(s.Seed, s.data.Len())
	var sample []sampledRow
	above := 0
	for part, err := range s.data.Parts() {
		if err != nil {
			return err
		}
		points, err := newPointSet(ctx, s.model.Pipeline(), part, s.threads())
		if err != nil {
			return err
		}
		own := points.indicesIn(s.support)
		s.leaving.count(points, own)
		without, err := s.model.geometry(s.model.kernels).locate(ctx, search{rows: points.points, skips: own, device: s.Backend, threads: s.threads()})
		if err != nil {
			return err
		}
		for p, members := range points.members {
			for _, i := range members {
				number := s.data.Number(above + i)
				batch := int(random.Hash(number) % uint64(s.file.batches()))
				lot := drawLot(lots, number)
				if err := s.file.add(batch, example{part.Class(i), own[p], lot, without.face(p)}); err != nil {
					return err
				}
				if inSample(number) {
					sample = append(sample, sampledRow{own[p], lot, without.Remoteness[p].Distance})
				}
			}
		}
		above += part.Len()
		s.report(Progress{Located: above, Rows: s.data.ShareLen()})
	}
	for batch := range s.file.batches() {
		if err := s.file.flush(batch); err != nil {
			return err
		}
	}
	if err := collective.Add(ctx, s.data.Options().Ranks, s.leaving.rows); err != nil {
		return err
	}
	return s.keepDistances(ctx, sample)
}

// keepDistances needs the rows of all the ranks to have been counted.
func (s *stream) keepDistances(ctx context.Context, own []sampledRow) error {
	sample, err := collective.Concat(ctx, s.data.Options().Ranks, own)
	if err != nil {
		return err
	}
	distances := make([]float64, len(sample))
	for at, row := range sample {
		distances[at] = s.leaving.distance(row.Own, row.Lot, row.Distance)
	}
	s.model.quantiles = quantile.ForFresh(distances)
	return nil
}

// epoch takes a step for each batch from the given one on, and returns the mean loss.
func (s *stream) epoch(ctx context.Context, rate float64, firstBatch int) (float64, error) {
	losses, errors := make([]exact.Sum, s.threads()), make([][]float64, s.threads())
	for worker := range errors {
		// The spare cells keep threads off each other's cache lines.
		errors[worker] = make([]float64, s.classes, s.classes+16)
	}
	network := s.model.network()
	for batch := firstBatch; batch < s.file.batches(); batch++ {
		err := s.file.each(ctx, s.threads(), batch, func(worker int, e example) {
			if s.teachesOwn(e.own, e.lot) {
				e.face = ownFace(e.own)
			}
			losses[worker].Add(network.RowGradient(errors[worker], e.face.Vertices, e.face.Values, e.class))
			s.sums.add(worker, e.face, errors[worker])
		})
		if err == nil {
			err = s.sums.step(ctx, s.data.Options().Ranks, network, rate)
		}
		if err != nil {
			return 0, err
		}
	}
	for worker := range losses[1:] {
		losses[0].Merge(&losses[1+worker])
	}
	err := collective.AddSums(ctx, s.data.Options().Ranks, losses[:1])
	return losses[0].Mean(), err
}

// score trains again from the start without the first sixteenth of the batches, and answers
// for their rows. The trained weights wait in the file meanwhile.
func (s *stream) score(ctx context.Context, start extent) error {
	m := s.model
	trained, err := s.file.put(m.weights)
	if err := cmp.Or(err, s.file.get(m.weights, start)); err != nil {
		return err
	}
	held := max(1, s.file.batches()/batchesInEpoch)
	for epoch := range s.Epochs {
		if _, err := s.epoch(ctx, s.Rate.At(epoch, s.Epochs), held); err != nil {
			return err
		}
		s.reportStep(stepScoring, epoch+1, s.Epochs)
	}
	s.sums = nil
	tallies := make([]*tally, s.threads())
	for worker := range tallies {
		tallies[worker] = newTally()
	}
	for batch := range held {
		err := s.file.each(ctx, s.threads(), batch, func(worker int, e example) {
			if s.leaving.stays(e.own) {
				e.face = ownFace(e.own)
			}
			tallies[worker].add(m, m.description.Classes[e.class], e.class, new(m.prediction(m.logits(e.face), e.face, remoteness{})))
		})
		if err != nil {
			return err
		}
	}
	for _, other := range tallies[1:] {
		tallies[0].merge(other)
	}
	err = collective.Merge(ctx, s.data.Options().Ranks, tallies[0], tallies[0].merge)
	m.description.Training = tallies[0].scores(m)
	return cmp.Or(err, s.file.get(m.weights, trained))
}
