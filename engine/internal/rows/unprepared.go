package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// fewestToPutOff is the rows under which a prepared copy costs too little to avoid.
const fewestToPutOff = 1 << 17

// A set may put off preparing its rows. A card reads them once, so the host then never
// holds a scaled copy, whose pages alone cost more than the card's epochs.

// putsOff reports whether the rows can wait, and if so sets the extremes that preparing them
// would have found. Scaling keeps a column's order, so its ends give its largest size.
func (s *Set) putsOff(spread []float64) bool {
	shifts, spreads, rescales := s.Pipeline.Rescaling()
	isPlain := s.All.Whole() != nil && s.Data.Floats() != nil && !s.All.MayLack() && !s.Metric.constrains()
	if !rescales || !isPlain || s.ranges == nil || s.Len() < fewestToPutOff || s.options.NeedsMemory != "" {
		return false
	}
	found := newExtremes(s.Width())
	for j, r := range s.ranges {
		size := func(value float64) float64 { return math.Abs((value-shifts[j])/spreads[j] - s.Centre[j]) }
		found.Largest[j] = max(size(r.Lowest), size(r.Highest))
		if spread[j] == 0 && found.Largest[j] > 0 {
			// Such a column needs its smallest size too, which only a pass can find.
			return false
		}
	}
	s.extremes = found
	return true
}

// prepareInto fills a table with as many rows as it has, from the given one on.
func (s *Set) prepareInto(ctx context.Context, t *Table, first int) error {
	width := s.Width()
	rows := max(1, simd.StripValues/width)
	shifts, spreads, _ := s.Pipeline.Rescaling()
	scaling := simd.Scaling{Shifts: slices.Repeat(shifts, rows), Spreads: slices.Repeat(spreads, rows), Centres: slices.Repeat(s.Centre, rows), Gain: s.Gain}
	values := s.Data.Floats()[first*width:]
	return parallel.Blocks(ctx, s.Threads, t.Len(), 1+valuesPerTask/width, func(_, from, to int) {
		s.Kernels.Scale(t.chunk.Floats[from*width:to*width], values[from*width:], scaling)
	})
}

// wholeWhenAsked prepares all the rows at its first use.
type wholeWhenAsked struct {
	ctx context.Context
	set *Set
}

func (w wholeWhenAsked) Chunk(first int) (backend.Chunk, error) {
	if s := w.set; s.unprepared {
		s.share.resize(s.share.Len())
		if err := s.prepareInto(w.ctx, s.share, 0); err != nil {
			return backend.Chunk{}, err
		}
		s.unprepared = false
	}
	return w.set.resident().Chunk(first)
}

// chunkByChunk prepares each chunk as it is asked for, in one buffer that stays in the caches.
type chunkByChunk struct {
	ctx    context.Context
	set    *Set
	buffer *Table
	// first is the index of the buffer's first row.
	first int
}

// Chunk gives the rest of the buffer to a caller that took only a part of it.
func (c *chunkByChunk) Chunk(first int) (backend.Chunk, error) {
	s := c.set
	if first < c.first || first >= c.first+c.buffer.Len() {
		c.first = first
		c.buffer.resize(min(s.share.Len()-first, max(1, s.Threads*threadChunkBytes/c.buffer.rowBytes())))
		if err := s.prepareInto(c.ctx, c.buffer, first); err != nil {
			c.buffer.resize(0)
			return backend.Chunk{}, err
		}
	}
	chunk := c.buffer.between(first-c.first, c.buffer.Len()).chunk
	if s.classes != nil {
		chunk.Groups = slices.Clip(s.classes[first:][:chunk.Rows])
	}
	if s.counts != nil {
		chunk.Weights = slices.Clip(s.counts[first:][:chunk.Rows])
	}
	return chunk, nil
}

// fetchUnprepared is Fetch by way of the rows as they came: for those that wait, and for sparse ones.
func (s *Set) fetchUnprepared(ctx context.Context, numbers []int) (*Table, error) {
	if len(numbers) == 0 {
		return s.share.blank(0), nil
	}
	data, err := s.All.Fetch(ctx, numbers)
	if err != nil {
		return nil, err
	}
	fetched, _, err := s.Prepare(ctx, data, s.Device)
	return fetched, err
}
