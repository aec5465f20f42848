package cpu

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
	"github.com/topolearn/topolearn/internal/sketch"
)

// mostKeptWidth is the widest sketch worth keeping between passes.
const mostKeptWidth = 128

// sketchSearch measures the distance to the unit whose sketch is nearest, and
// then only to units whose sketches say that they might be nearer.
type sketchSearch struct {
	session *mapSession
	maker   *sketch.Maker
	width   int
	panels  *simd.SketchPanels
	packed  int
	workers []sketchWorker
	// kept holds the sketch of each row, once its norm is no longer negative.
	kept sketches
}

type sketches struct {
	values []int16
	norms  []int32
}

// resize adds a tile of spare rows, so that any block can be scored in place.
func (s *sketches) resize(rows, width int) {
	s.values, s.norms = resized(s.values, (rows+simd.TileRows)*width), resized(s.norms, rows)
}

type sketchWorker struct {
	writer *sketch.Writer
	made   sketches
}

func newSketchSearch(s *mapSession, maker *sketch.Maker) *sketchSearch {
	return &sketchSearch{
		session: s, maker: maker, width: maker.Width(),
		panels: s.kernels.NewSketchPanels(s.Units, maker.Width()), workers: make([]sketchWorker, s.threads),
	}
}

func (k *sketchSearch) worker(index int) *sketchWorker {
	if k.workers[index].writer == nil {
		k.workers[index].writer = k.maker.NewWriter()
	}
	return &k.workers[index]
}

func (k *sketchSearch) prepare(ctx context.Context) error {
	const unitsPerTask = 64
	s := k.session
	if k.packed == s.version {
		return nil
	}
	var units sketches
	units.resize(s.Units, k.width)
	err := parallel.Blocks(ctx, s.threads, s.Units, unitsPerTask, func(worker, first, end int) {
		k.worker(worker).writer.Write(units.values[first*k.width:], units.norms[first:end], func(i int) []float32 { return s.prototype(first + i) })
	})
	if err != nil {
		return err
	}
	for unit := range units.norms {
		units.norms[unit] /= 2
	}
	k.panels.Pack(units.values, units.norms)
	k.packed = s.version
	return nil
}

// keep makes room for every row's sketch, to be filled in by the next pass.
func (k *sketchSearch) keep() {
	if k.kept.norms == nil && k.width <= mostKeptWidth {
		k.kept.resize(k.session.Rows, k.width)
		for i := range k.kept.norms {
			k.kept.norms[i] = -1
		}
	}
}

func (k *sketchSearch) blockRows() int { return rowsThatFit(k.width/2 + k.panels.Stride) }

func (k *sketchSearch) sketchesOf(b *block) sketches {
	count, w := len(b.winners), k.worker(b.worker)
	if k.kept.norms == nil || b.batch != nil {
		w.made.resize(count, k.width)
		w.writer.Write(w.made.values, w.made.norms, b.row)
		return w.made
	}
	kept := sketches{k.kept.values[b.at*k.width:], k.kept.norms[b.at:][:count]}
	if slices.Min(kept.norms) < 0 {
		w.writer.Write(kept.values, kept.norms, b.row)
	}
	return kept
}

func (k *sketchSearch) find(b *block) {
	s, rows, stride, padded := k.session, k.sketchesOf(b), k.panels.Stride, wholeTiles(len(b.winners))
	b.scores = resized(b.scores, padded*stride)
	k.panels.Score(b.scores, rows.values[:padded*k.width])
	for i, norm := range rows.norms {
		row, scores := b.row(i), b.scores[i*stride:][:stride]
		b.decide(i, scores, func() int {
			lowest := k.panels.Lowest(scores)
			if lowest >= simd.SketchPadding {
				return -1
			}
			guess, contest := b.previous(i), s.kernels.NewContest(row, s.prototypes)
			if guess < 0 || scores[guess] != lowest {
				b.candidates = k.panels.Below(b.candidates, scores, lowest)
				guess = b.candidates[0]
			}
			contest.Enter(int(guess))
			b.measured++
			threshold := k.maker.Threshold(contest.Reach(), norm)
			b.candidates = k.panels.Below(b.candidates, scores, threshold)
			for _, unit := range b.candidates {
				if unit == guess || scores[unit] > threshold {
					continue
				}
				if b.measured++; contest.Enter(int(unit)) {
					threshold = k.maker.Threshold(contest.Reach(), norm)
				}
			}
			return contest.Winner
		})
	}
}
