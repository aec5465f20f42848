package stm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// These are at a Config.Jitter of 1. See [neural.Jitter].
var (
	tableNoise = 0.15
	imageNoise = 0.0
	imageShift = 0.06
	imageTilt  = 0.12
)

// networkInputs gives a network the training rows, at a size that suits it.
type networkInputs struct {
	table *rows.Table
	// gain gives the table's values a mean square of about 1.
	gain float32
	// largest is the size at which a value is cut off, so that no wild one steers the training.
	largest float32
	frame   prepare.Frame
	jitter  neural.Jitter
	// scratch holds the jitter's for each thread.
	scratch [][]float32
}

func newNetworkInputs(set *rows.Set, strength float64, random exact.Random) *networkInputs {
	// A value is wild if it alone is so many times the length of a usual row.
	const wild = 5
	table, width := set.InMemory(), set.Width()
	in := &networkInputs{
		table: table, gain: float32(1 / usualSize(table, random)), largest: float32(wild * math.Sqrt(float64(width))),
	}
	// Distance(1) is the length, in features, of one step in the table.
	in.frame = prepare.Frame{Centre: set.Features(make([]float64, width)), Gain: float64(in.gain) / set.Distance(1)}
	in.findExtremes()

	in.jitter = neural.Jitter{Noise: strength * tableNoise}
	if layout, ok := set.Pipeline.Schema().ImageLayout(); ok && keepsPixels(set.Pipeline) {
		centre := make([]float32, width)
		for j, value := range in.frame.Centre {
			centre[j] = float32(value * in.frame.Gain)
		}
		image := &neural.Image{ImageLayout: layout, Centre: centre}
		in.jitter = neural.Jitter{Image: image, Shift: strength * imageShift, Tilt: strength * imageTilt, Noise: strength * imageNoise}
	}
	for range table.Threads {
		in.scratch = append(in.scratch, in.jitter.Scratch())
	}
	return in
}

// keepsPixels reports whether an image's features are still its pixels, all on one scale, so that they can be moved about.
func keepsPixels(p *prepare.Pipeline) bool {
	schema, settings := p.Schema(), p.Settings()
	onOneScale := (settings.Scale == dataset.ScaleNone || settings.Scale == dataset.ScalePixels) && !reshapes(settings)
	return onOneScale && len(p.Features()) == len(schema.Columns)
}

// usualSize is the root mean square of the values of a sample of rows, without its longest few.
func usualSize(table *rows.Table, random exact.Random) float64 {
	const sampled, leftOut = 4096, 0.02
	origin, scratch := make([]float32, table.Width()), make([]float32, table.Width())
	var squares []float64
	for _, i := range random.Choose(table.Len(), sampled) {
		squares = append(squares, table.Kernels.Distance(table.Row(scratch, i), origin))
	}
	slices.Sort(squares)
	kept := len(squares) - int(math.Ceil(leftOut*float64(len(squares)-1)))
	mean := 0.0
	for _, square := range squares[:kept] {
		mean += square / float64(kept)
	}
	// Nearly all the rows may be the same.
	return math.Sqrt(cmp.Or(mean, squares[len(squares)-1], 1) / float64(table.Width()))
}

func (in *networkInputs) findExtremes() {
	width := in.table.Width()
	lowest, highest := slices.Clone(in.table.Row(nil, 0)), slices.Clone(in.table.Row(nil, 0))
	scratch := make([]float32, width)
	for i := range in.table.Len() {
		for j, value := range in.table.Row(scratch, i) {
			if value < lowest[j] {
				lowest[j] = value
			} else if value > highest[j] {
				highest[j] = value
			}
		}
	}
	in.scale(lowest, lowest)
	in.scale(highest, highest)
	in.frame.Lowest, in.frame.Highest = lowest, highest
}

// scale turns some of the table's values into the network's.
func (in *networkInputs) scale(dst, values []float32) {
	for j, value := range values {
		value *= in.gain
		if value > in.largest {
			value = in.largest
		} else if value < -in.largest {
			value = -in.largest
		}
		dst[j] = value
	}
}

// fetch writes some rows as they are and, unless jittered is nil, changed at random.
func (in *networkInputs) fetch(ctx context.Context, plain, jittered []float32, indices []int, random exact.Random) error {
	const valuesPerTask = 1 << 14
	width := in.table.Width()
	return parallel.Blocks(ctx, len(in.scratch), len(indices), 1+valuesPerTask/width, func(worker, first, end int) {
		for at := first; at < end; at++ {
			row := plain[at*width:][:width]
			in.scale(row, in.table.Row(row, indices[at]))
			if jittered != nil {
				in.jitter.Apply(jittered[at*width:][:width], row, in.scratch[worker], random.Fork(at))
			}
		}
	})
}
