package neural

import (
	"sync"

	"github.com/topolearn/topolearn/internal/simd"
)

// Frozen runs trained layers on one row at a time. It sums in float64, in order and
// without fusing, so a saved network gives the same bits on every processor. Goroutines may share it.
type Frozen struct {
	layers []Layer
	// wide holds each layer's weights in float64. They are made at the first use, since many programs never decode.
	wide    func() [][]float64
	scratch sync.Pool
}

type frozenScratch struct {
	outputs [][]float64
	// active lists a layer's inputs that are not 0, and values holds them.
	active []int32
	values []float64
}

// Freeze returns a Frozen for layers whose weights no longer change.
func Freeze(layers []Layer) *Frozen {
	f := &Frozen{layers: layers}
	f.wide = sync.OnceValue(func() (wide [][]float64) {
		for _, layer := range layers {
			weights := make([]float64, layer.Size())
			simd.Best().ToFloat64(weights, layer.Weights)
			wide = append(wide, weights)
		}
		return wide
	})
	f.scratch.New = func() any {
		s := new(frozenScratch)
		widest := 0
		for _, layer := range layers {
			s.outputs = append(s.outputs, make([]float64, layer.Outputs))
			widest = max(widest, layer.Inputs)
		}
		s.active = make([]int32, widest+1)
		s.values = make([]float64, widest+1)
		return s
	}
	return f
}

// Run writes the last layer's outputs for a row.
func (f *Frozen) Run(dst, row []float64) {
	s := f.scratch.Get().(*frozenScratch)
	defer f.scratch.Put(s)
	for k, weights := range f.wide() {
		count := s.gather(row)
		row = s.outputs[k]
		simd.Best().Blend(row, s.active[:count], s.values[:count], weights)
		if f.layers[k].Rectified {
			for j, value := range row {
				row[j] = max(value, 0)
			}
		}
	}
	copy(dst, row)
}

// gather lists the inputs that count, and returns their number. Rectifiers, and the
// backgrounds of images, make most inputs 0. The biases are the weights of a last input of 1.
func (s *frozenScratch) gather(row []float64) (count int) {
	for j, value := range row {
		s.active[count] = int32(j)
		s.values[count] = value
		if value != 0 {
			count++
		}
	}
	s.active[count] = int32(len(row))
	s.values[count] = 1
	return count + 1
}
