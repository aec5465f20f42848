package cpu

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/topolearn/topolearn/cpu/internal/sketch"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// sketchSearch measures the distance to the unit whose sketch is nearest, and
// then only to units whose sketches say that they might be nearer.
type sketchSearch struct {
	session *mapSession
	maker   *sketch.Maker
	width   int
	// units holds the prototypes' sketches, with half of each one's squared length.
	units  sketches
	panels *simd.SketchPanels
	// sketched and packed are the versions of the prototypes in units and in panels.
	sketched, packed int
	// faithful says that every unit's sketch bounds distances from above too.
	faithful bool
	// pixels serves rows of bytes, while every prototype is within their range.
	pixels       *simd.Pixels
	pixelsPacked bool
	workers      []*sketchWorker
	// kept caches the sketch of each row. A negative norm marks one not yet made.
	kept sketches
	// grouped, if set, does the passes that it can.
	grouped *groupSearch
}

type sketches struct {
	values []int16
	norms  []int32
}

// resize adds a tile of spare rows, so that any block can be scored in place.
func (s *sketches) resize(rows, width int) {
	s.values, s.norms = buffer.Resized(s.values, (rows+simd.TileRows)*width), buffer.Resized(s.norms, rows)
}

type sketchWorker struct {
	writer       *sketch.Writer
	made         sketches
	pixelContest simd.Contest
}

func newSketchSearch(s *mapSession, maker *sketch.Maker) *sketchSearch {
	k := &sketchSearch{
		session: s, maker: maker, width: maker.Width(),
		panels: s.kernels.NewSketchPanels(s.Units, maker.Width()), workers: make([]*sketchWorker, s.threads),
	}
	if s.ByteOffsets != nil {
		k.pixels = s.kernels.NewPixels(s.prototypes, s.ByteOffsets)
	}
	return k
}

func (k *sketchSearch) worker(index int) *sketchWorker {
	if k.workers[index] == nil {
		k.workers[index] = &sketchWorker{writer: k.maker.NewWriter()}
		if k.pixels != nil {
			k.workers[index].pixelContest = k.pixels.NewContest()
		}
	}
	return k.workers[index]
}

func (k *sketchSearch) prepare(ctx context.Context) error {
	const unitsPerTask = 64
	s := k.session
	if k.sketched == s.version {
		return nil
	}
	units := &k.units
	var outOfRange atomic.Bool
	units.resize(s.Units, k.width)
	err := parallel.Blocks(ctx, s.threads, s.Units, unitsPerTask, func(worker, first, end int) {
		k.worker(worker).writer.Write(units.values[first*k.width:], units.norms[first:end], func(i int) []float32 { return s.prototype(first + i) })
		for unit := first; k.pixels != nil && unit < end; unit++ {
			if !k.pixels.Pack(unit) {
				outOfRange.Store(true)
			}
		}
	})
	if err != nil {
		return err
	}
	k.faithful = k.maker.Faithful(slices.Max(units.norms))
	k.pixelsPacked = k.pixels != nil && !outOfRange.Load()
	for unit := range units.norms {
		units.norms[unit] /= 2
	}
	k.sketched = s.version
	return nil
}

// pack follows prepare, unless a groupSearch will do the pass with panels of its own.
func (k *sketchSearch) pack() {
	if k.packed != k.sketched {
		k.panels.Pack(k.units.values, k.units.norms)
		k.packed = k.sketched
	}
}

// sketchBytes is what a sketchSearch keeps for each row.
func sketchBytes(width int) int { return 2*width + 4 }

// keep makes room for every row's sketch, to be filled in by the next pass.
func (k *sketchSearch) keep() {
	rows := k.session.Rows
	k.kept = sketches{buffer.Large[int16]((rows + simd.TileRows) * k.width), unsetForEach(rows)}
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
	rows := k.sketchesOf(b)
	stride := k.panels.Stride
	padded := wholeTiles(len(b.winners))
	b.scores = buffer.Resized(b.scores, padded*stride)
	k.panels.Score(b.scores, rows.values[:padded*k.width])
	// Each stage takes every row in turn, so that no row waits for its last result.
	b.decide(stride, func(units []int32) {
		b.lowest = buffer.Resized(b.lowest, len(units))
		for i := range units {
			b.lowest[i], units[i] = k.panels.Lowest(b.scores[i*stride:]), -1
		}
		if k.faithful {
			k.settleClearWins(b, units, rows.norms)
		}
		for i, unit := range units {
			if unit < 0 && b.lowest[i] < simd.SketchPadding {
				units[i] = k.nearest(b, i, rows.norms[i])
			}
		}
	})
}

// settleClearWins needs no distance: a faithful sketch says how far the nearest unit can be.
func (k *sketchSearch) settleClearWins(b *block, units, norms []int32) {
	b.thresholds = buffer.Resized(b.thresholds, len(units))
	for i, lowest := range b.lowest {
		b.thresholds[i] = k.maker.ThresholdBeside(lowest, norms[i])
	}
	for i, threshold := range b.thresholds {
		b.candidates = k.panels.Below(b.candidates, b.scores[i*k.panels.Stride:], threshold)
		if len(b.candidates) == 1 && k.maker.Faithful(norms[i]) {
			units[i] = b.candidates[0]
		} else {
			k.session.prefetchRow(b.chunk, b.first+i)
		}
	}
}

func (k *sketchSearch) nearest(b *block, i int, norm int32) int32 {
	scores, guess := b.scores[i*k.panels.Stride:], b.previous(i)
	if guess < 0 || scores[guess] != b.lowest[i] {
		b.candidates = k.panels.Below(b.candidates, scores, b.lowest[i])
		guess = b.candidates[0]
	}
	if !k.faithful {
		k.session.prefetchRow(b.chunk, b.first+i+2)
	}
	contest := k.begin(b, i)
	contest.Enter(int(guess))
	b.measured++
	threshold := k.maker.Threshold(contest.Reach(), norm)
	b.candidates = k.panels.Below(b.candidates, scores, threshold)
	for _, unit := range b.candidates {
		if unit == guess || scores[unit] > threshold {
			continue
		}
		b.measured++
		if contest.Enter(int(unit)) {
			threshold = k.maker.Threshold(contest.Reach(), norm)
		}
	}
	return int32(contest.Winner)
}

func (k *sketchSearch) begin(b *block, i int) *simd.Contest {
	s := k.session
	if !k.pixelsPacked {
		b.contest.Begin(b.row(i))
		return &b.contest
	}
	contest := &k.worker(b.worker).pixelContest
	contest.BeginBytes(b.chunk.Bytes[(b.first+i)*s.Columns:][:s.Columns])
	return contest
}
