package rows

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/simd"
)

// strip turns a few rows at a time into points, for one goroutine. It treats them as
// one long row, so whatever it has for each column is repeated for each of them.
type strip struct {
	space   *Space
	kernels *simd.Kernels
	mapper  *Mapper
	rows    int
	// input is a row before it is prepared.
	input   []float64
	values  []float64
	centres []float64
	// shifts and spreads are set if the pipeline only rescales.
	shifts, spreads []float64
	extremes
}

func (s *Space) newStrip(kernels *simd.Kernels, mostRows int) *strip {
	rows := max(1, min(mostRows, simd.StripValues/s.Width()))
	size := rows * s.Width()
	shifts, spreads, _ := s.Pipeline.Rescaling()
	if s.Metric.constrains() {
		shifts = nil
	}
	return &strip{
		space: s, kernels: kernels, mapper: s.NewMapper(), rows: rows, values: make([]float64, size), centres: slices.Repeat(s.Centre, rows),
		shifts: slices.Repeat(shifts, rows), spreads: slices.Repeat(spreads, rows), extremes: newExtremes(size),
	}
}

// read takes in a row for each entry of skipped, from first on. A skipped row becomes the centre.
func (s *strip) read(data *dataset.Dataset, first int, skipped []bool) {
	width := s.space.Width()
	s.values = s.values[:len(skipped)*width]
	if floats := data.Floats(); floats != nil && (s.space.raw || len(s.shifts) > 0) && s.readWhole(floats[first*width:][:len(s.values)]) {
		return
	}
	for at := range skipped {
		values, ok := s.mapper.values(data, first+at)
		if !ok {
			skipped[at] = true
			values = s.space.Centre
		}
		copy(s.values[at*width:], values)
	}
}

// readWhole does without the mapper, and reports false if a value may be missing.
func (s *strip) readWhole(floats []float32) bool {
	s.kernels.ToFloat64(s.values, floats)
	if !s.space.raw {
		s.kernels.Rescale(s.values, s.shifts, s.spreads)
	}
	return s.kernels.AllFinite(floats)
}

// place writes the rows' points, and marks those that float32 cannot hold.
func (s *strip) place(points []float32, overflows []bool) {
	s.kernels.Place(points, s.values, s.centres, s.Largest, s.Smallest, s.space.Gain)
	if s.kernels.AllFinite(points[:len(s.values)]) {
		return
	}
	width := s.space.Width()
	for at := range overflows {
		overflows[at] = !s.space.narrow(points[at*width:], s.values[at*width:][:width])
	}
}

// markGaps takes the rows that were placed in a table, from first on.
func (s *strip) markGaps(t *Table, data *dataset.Dataset, first int, skipped []bool) {
	for at, isSkipped := range skipped {
		if !isSkipped {
			s.input = data.Row(s.input, first+at)
			s.space.markGaps(t.Row(nil, first+at), s.input)
		}
	}
}
