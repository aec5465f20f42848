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
const (
	// A table's noise is noiseShare of the spacing of its rows, and so fills the gaps between them. It is at most mostNoise.
	noiseShare = 0.7
	mostNoise  = 0.5
	imageShift = 0.06
	imageTilt  = 0.12
)

// networkInputs gives a network the training rows, centred and scaled to suit it. The map's own
// prepared rows may keep their gaps, so these are prepared afresh, with gaps filled in as a saved model fills them.
type networkInputs struct {
	data  *dataset.Dataset
	frame prepare.Frame
	// largest is the size at which a value is cut off, so that no wild one steers the training.
	largest float64
	jitter  neural.Jitter
	workers []inputWorker
}

// inputWorker is one thread's scratch space.
type inputWorker struct {
	mapper *prepare.Mapper
	plane  []float32
}

func newNetworkInputs(ctx context.Context, set *rows.Set, strength float64, random exact.Random) (*networkInputs, error) {
	// A value is wild if it alone is so many times the length of a usual row.
	const wild = 5
	in := &networkInputs{data: set.Data, largest: wild * math.Sqrt(float64(set.Width()))}
	in.frame = centredFrame(set, random)
	in.jitter = imageJitter(set.Pipeline, in.frame, strength)
	for range set.Threads {
		in.workers = append(in.workers, inputWorker{set.Pipeline.NewMapper(), in.jitter.Scratch()})
	}
	if in.jitter.Image == nil {
		spacing, err := in.spacing(ctx, neural.NewMachine(set.Kernels, set.Threads), random.Fork(0))
		if err != nil {
			return nil, err
		}
		in.jitter.Noise = strength * min(mostNoise, noiseShare*spacing)
	}
	return in, in.findExtremes(ctx)
}

// centredFrame takes each feature's median from it, which leaves a background of zeros as it is, and
// gives the values a mean square of about 1. It goes by a sample of the rows, without their longest few.
func centredFrame(set *rows.Set, random exact.Random) prepare.Frame {
	const sampled, leftOut = 1024, 0.02
	mapper := set.Pipeline.NewMapper()
	var sample [][]float64
	for _, i := range random.Choose(set.Len(), set.SampleSize(sampled)) {
		features, _ := mapper.Row(set.Data, i)
		sample = append(sample, slices.Clone(features))
	}
	centre := make([]float64, set.Width())
	column := make([]float64, len(sample))
	// squares holds each sampled row's squared distance from the centre.
	squares := make([]float64, len(sample))
	for j := range centre {
		for at, features := range sample {
			column[at] = features[j]
		}
		slices.Sort(column)
		centre[j] = column[len(column)/2]
		for at, features := range sample {
			squares[at] += (features[j] - centre[j]) * (features[j] - centre[j])
		}
	}
	slices.Sort(squares)
	kept := len(squares) - int(math.Ceil(leftOut*float64(len(squares)-1)))
	mean := 0.0
	for _, square := range squares[:kept] {
		mean += square / float64(kept)
	}
	// The mean is 0 if nearly all the rows are the same. The farthest row then gives the scale.
	usual := cmp.Or(mean, squares[len(squares)-1], 1)
	return prepare.Frame{Centre: centre, Gain: math.Sqrt(float64(len(centre))) / math.Sqrt(usual)}
}

// imageJitter does nothing unless the features are still pixels, all on one scale.
func imageJitter(p *prepare.Pipeline, frame prepare.Frame, strength float64) neural.Jitter {
	settings := p.Settings()
	onOneScale := (settings.Scale == dataset.ScaleNone || settings.Scale == dataset.ScalePixels) && !reshapes(settings)
	layout, areImages := p.Schema().ImageLayout()
	if !areImages || !onOneScale || len(frame.Centre) != len(p.Schema().Columns) {
		return neural.Jitter{}
	}
	image := &neural.Image{ImageLayout: layout}
	for _, centre := range frame.Centre {
		image.Centre = append(image.Centre, float32(centre*frame.Gain))
	}
	return neural.Jitter{Image: image, Shift: strength * imageShift, Tilt: strength * imageTilt}
}

// spacing is the median distance from a sampled row to the nearest row that differs from it, divided by √features.
func (in *networkInputs) spacing(ctx context.Context, m neural.Machine, random exact.Random) (float64, error) {
	const sampled, valuesAtOnce = 64, 1 << 18
	width := len(in.frame.Centre)
	indices := random.Choose(in.data.Len(), sampled)
	sample := make([]float32, len(indices)*width)
	if err := in.fetch(ctx, sample, nil, indices, 0); err != nil {
		return 0, err
	}
	// Rounding can give two equal rows a squared distance of up to this.
	least := 1e-5 * float32(width)
	nearest := slices.Repeat([]float32{float32(width)}, len(indices))
	partRows := min(1024, 1+valuesAtOnce/width)
	values := make([]float32, partRows*width)
	squared := make([]float32, partRows*len(indices))
	for part := range slices.Chunk(countTo(in.data.Len()), partRows) {
		if err := in.fetch(ctx, values, nil, part, 0); err != nil {
			return 0, err
		}
		own := squared[:len(part)*len(indices)]
		m.SquaredDistances(own, values[:len(part)*width], sample, width)
		for at, d := range own {
			if k := at % len(indices); d > least && d < nearest[k] {
				nearest[k] = d
			}
		}
	}
	slices.Sort(nearest)
	return math.Sqrt(float64(nearest[len(nearest)/2]) / float64(width)), nil
}

// findExtremes sets the frame's lowest and highest value of each feature.
func (in *networkInputs) findExtremes(ctx context.Context) error {
	// The centre is a value of some row, and so lies between the extremes.
	lowest, highest := slices.Clone(in.frame.Centre), slices.Clone(in.frame.Centre)
	in.frame.Lowest, in.frame.Highest = lowest, highest
	for i := 0; i < in.data.Len() && ctx.Err() == nil; i++ {
		features, _ := in.workers[0].mapper.Row(in.data, i)
		for j, value := range features {
			if value < lowest[j] {
				lowest[j] = value
			} else if value > highest[j] {
				highest[j] = value
			}
		}
	}
	return ctx.Err()
}

// scale turns a row's features into the network's inputs.
func (in *networkInputs) scale(dst []float32, features []float64) {
	gain := in.frame.Gain
	largest := in.largest
	for j, centre := range in.frame.Centre {
		value := (features[j] - centre) * gain
		if math.Abs(value) > largest {
			value = math.Copysign(largest, value)
		}
		dst[j] = float32(value)
	}
}

// fetch writes some rows as they are and, unless jittered is nil, changed at random.
func (in *networkInputs) fetch(ctx context.Context, plain, jittered []float32, indices []int, random exact.Random) error {
	const valuesPerTask = 1 << 13
	width := len(in.frame.Centre)
	return parallel.Blocks(ctx, len(in.workers), len(indices), 1+valuesPerTask/width, func(worker, first, end int) {
		w := in.workers[worker]
		for at := first; at < end; at++ {
			features, _ := w.mapper.Row(in.data, indices[at])
			row := plain[at*width:][:width]
			in.scale(row, features)
			if jittered != nil {
				in.jitter.Apply(jittered[at*width:][:width], row, w.plane, random.Fork(at))
			}
		}
	})
}
