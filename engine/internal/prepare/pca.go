package prepare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/eigen"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// mostProducts is the limit on the smaller of the rows and the features: the
	// matrix of their products takes 512 MiB.
	mostProducts = 8192
	// mostComponents keeps the search for eigenvectors to about a minute.
	mostComponents = 512
	// A card receives and returns the covariance with each batch of rows, so those are large.
	mostBatchRows, mostBatchValues = 2048, 1 << 22
	// largestCentred keeps a far row's projection finite.
	largestCentred = 1e140
)

// project takes a row's coordinates along the principal axes. It does not
// whiten, so distances keep their meaning.
type project struct {
	Mean []float64 `json:"mean"`
	// Axes is features x components, with orthonormal columns. An axis that the
	// rows lack is all zeros.
	Axes []float64 `json:"axes"`
}

func (*project) traits() traits { return traits{name: "project", mixes: true} }

func (s *project) features(inputs []string) (names []string, err error) {
	if len(s.Mean) != len(inputs) || len(s.Axes) == 0 || len(s.Axes)%len(inputs) != 0 {
		return nil, errors.New("it needs a mean for each column, and whole axes")
	}
	for k := range len(s.Axes) / len(inputs) {
		names = append(names, fmt.Sprintf("pc%d", k+1))
	}
	return names, nil
}

func (s *project) apply(dst, src []float64) {
	for j, mean := range s.Mean {
		src[j] -= mean
		if math.Abs(src[j]) > largestCentred {
			src[j] = math.Copysign(largestCentred, src[j])
		}
	}
	clear(dst)
	simd.Best().Combine(dst, src, s.Axes, len(dst))
}

func (s *project) invert(dst, src []float64) {
	copy(dst, s.Mean)
	for j := range dst {
		for k, value := range src {
			dst[j] += float64(value * s.Axes[j*len(src)+k])
		}
	}
}

// ByColumn returns the pipeline short of any projection, so that it has Sources.
func (p *Pipeline) ByColumn() *Pipeline {
	short := newPipeline(p.schema, p.settings)
	short.reserve = p.reserve
	for _, s := range p.steps {
		if s.traits().mixes {
			break
		}
		// The step has been added once, so it cannot fail.
		_ = short.add(s)
	}
	return short
}

func (p *Pipeline) fitProjection(ctx context.Context, all *dataset.Large, options Options) error {
	count, width := p.settings.Components, len(p.features)
	if count == 0 {
		return nil
	}
	data, err := options.sample(ctx, all, option.Components)
	if err != nil {
		return err
	}
	switch most := min(width, data.Len(), mostComponents); {
	case count < 0 || count > most:
		return data.Errorf(-1, option.Components+": cannot take %d components of %d rows with %d features: give 1 to %d", count, data.Len(), width, most)
	case min(width, data.Len()) > mostProducts:
		return data.Errorf(-1, option.Components+": %d rows with %d features are too many, as one or the other must be at most %d: use smaller images, or fewer columns", data.Len(), width, mostProducts)
	}
	if p.settings.Scale == dataset.ScaleAuto {
		if data, err = p.withoutWildRows(data); err != nil {
			return err
		}
	}
	rows, err := p.centre(ctx, data, max(1, options.Threads), options.Backend)
	if err != nil {
		return err
	}
	findAxes := rows.axesByCovariance
	if width > data.Len() {
		findAxes = rows.axesByRowProducts
	}
	axes, share, err := findAxes(ctx, count)
	if err != nil {
		return err
	}
	s := &project{Mean: rows.mean, Axes: make([]float64, width*count)}
	for k, axis := range axes {
		// Either sense would do: take that in which the largest loading is positive.
		sign := math.Copysign(1, slices.Max(axis)+slices.Min(axis))
		for j, loading := range axis {
			s.Axes[j*count+k] = float64(sign*loading) + 0
		}
	}
	options.noticef("pca: %d components keep %.1f%% of the variance", count, 100*share)
	return p.add(s)
}

// centredRows gives a pipeline's rows less their mean, scaled to lie within ±2.
type centredRows struct {
	data    *dataset.Dataset
	device  backend.Backend
	kernels *simd.Kernels
	// mappers has one for each thread.
	mappers []*Mapper
	mean    []float64
	gain    float64
}

func (p *Pipeline) centre(ctx context.Context, data *dataset.Dataset, threads int, device backend.Backend) (*centredRows, error) {
	c, width := &centredRows{data: data, device: device, kernels: simd.For(device)}, len(p.features)
	for range threads {
		c.mappers = append(c.mappers, p.NewMapper())
	}
	// Summing offsets from the first row keeps a large common value out of the sums.
	origin, _ := p.NewMapper().Row(data, 0)
	tasks := (data.Len() + rowsPerTask - 1) / rowsPerTask
	sums, reaches := make([]float64, tasks*width), make([]float64, tasks)
	err := parallel.Blocks(ctx, threads, data.Len(), rowsPerTask, func(worker, first, end int) {
		sum, reach := sums[first/rowsPerTask*width:][:width], 0x1p-1000
		for i := first; i < end; i++ {
			row, _ := c.mappers[worker].Row(data, i)
			for j, value := range row {
				offset := value - origin[j]
				sum[j] += offset
				if math.Abs(offset) > reach {
					reach = math.Abs(offset)
				}
			}
		}
		reaches[first/rowsPerTask] = reach
	})
	c.mean = slices.Clone(origin)
	c.kernels.Combine(c.mean, slices.Repeat([]float64{1 / float64(data.Len())}, tasks), sums, width)
	_, exponent := math.Frexp(slices.Max(reaches))
	c.gain = math.Ldexp(1, -exponent)
	return c, err
}

// read writes the rows from first on, as many as dst holds.
func (c *centredRows) read(ctx context.Context, dst []float64, first int) error {
	width := len(c.mean)
	return parallel.Blocks(ctx, len(c.mappers), len(dst)/width, 32, func(worker, start, end int) {
		for i := start; i < end; i++ {
			row, _ := c.mappers[worker].Row(c.data, first+i)
			for j, value := range row {
				dst[i*width+j] = (value - c.mean[j]) * c.gain
			}
		}
	})
}

// axesByCovariance also returns the axes' share of the variance.
func (c *centredRows) axesByCovariance(ctx context.Context, count int) (axes [][]float64, share float64, err error) {
	width := len(c.mean)
	products := eigen.NewProducts(width, len(c.mappers), c.device)
	batchRows := min(c.data.Len(), mostBatchRows, mostBatchValues/width)
	batch := make([]float64, batchRows*width)
	for first := 0; first < c.data.Len(); first += batchRows {
		rows := batch[:min(len(batch), (c.data.Len()-first)*width)]
		if err := c.read(ctx, rows, first); err != nil {
			return nil, 0, err
		}
		if err := products.Add(ctx, rows, c.data.Len()/batchRows); err != nil {
			return nil, 0, err
		}
	}
	return products.Leading(ctx, count)
}

// axesByRowProducts suits rows that are wider than they are many. Each axis
// blends the rows by an eigenvector of their products with each other.
func (c *centredRows) axesByRowProducts(ctx context.Context, count int) (axes [][]float64, share float64, err error) {
	length, width := c.data.Len(), len(c.mean)
	rows, columns := make([]float64, length*width), make([]float64, length*width)
	if err := c.read(ctx, rows, 0); err != nil {
		return nil, 0, err
	}
	for at, value := range rows {
		columns[at%width*length+at/width] = value
	}
	products := eigen.NewProducts(length, len(c.mappers), c.device)
	if err := products.Add(ctx, columns, 1); err != nil {
		return nil, 0, err
	}
	blends, share, err := products.Leading(ctx, count)
	for _, blend := range blends {
		axes = append(axes, make([]float64, width))
		c.kernels.Combine(axes[len(axes)-1], blend, rows, width)
	}
	eigen.Orthonormalise(c.kernels, axes)
	return axes, share, err
}
