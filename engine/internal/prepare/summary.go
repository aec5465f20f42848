package prepare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	rowsPerTask = 2048
)

// summary describes one column of the pipeline's output so far. Its exported
// fields are those that ranks merge.
type summary struct {
	Lowest, Highest       float64
	LowestRow, HighestRow witness
	mean, deviation       float64
	// values counts those that are described, and wild those that were set aside.
	values, wild int
	// graded says that some value lies strictly between the lowest and the highest.
	graded bool
	// These are set by findQuartiles.
	lowerQuartile, median, upperQuartile float64
}

// witness is a row's number among all, which breaks ties, and its position in its file.
type witness struct{ Number, Position int }

func (s *summary) include(value float64, row witness) {
	// Adding 0 turns -0 into 0.
	if value < s.Lowest || value == s.Lowest && row.Number < s.LowestRow.Number {
		s.Lowest, s.LowestRow = value+0, row
	}
	if value > s.Highest || value == s.Highest && row.Number < s.HighestRow.Number {
		s.Highest, s.HighestRow = value+0, row
	}
}

// reach is the largest distance from the mean, and the row that has it.
func (s *summary) reach() (float64, witness) {
	if s.mean-s.Lowest > s.Highest-s.mean {
		return s.mean - s.Lowest, s.LowestRow
	}
	return s.Highest - s.mean, s.HighestRow
}

func (s *summary) surrounds(value float64) bool { return value > s.Lowest && value < s.Highest }

// isFlag reports a column of 0 and 1.
func (s *summary) isFlag() bool { return s.Lowest == 0 && s.Highest == 1 && !s.graded }

// dominantRow finds a row that holds over 99% of the column's variance. A lone
// value in an otherwise constant column flattens nothing, and does not count.
func (s *summary) dominantRow() (row witness, dominates bool) {
	reach, row := s.reach()
	n := float64(s.values)
	share := reach / s.deviation * reach / s.deviation / (n - 1)
	return row, s.values >= 20 && share > 0.99 && s.graded
}

// survey is a pass over the pipeline's output so far.
type survey struct {
	*Pipeline
	data    *dataset.Large
	threads int
	kernels *simd.Kernels
	// fences, unless nil, holds one for each column. A value outside counts as missing.
	fences []wild.Fence
}

// summarise uses exact sums, so threads, parts and ranks change nothing.
func (p *Pipeline) summarise(ctx context.Context, data *dataset.Large, options Options, fences []wild.Fence) ([]summary, error) {
	s := survey{Pipeline: p, data: data, kernels: cmp.Or(options.Kernels, simd.Best()), fences: fences}
	s.threads = max(1, min(options.Threads, data.ShareLen()/rowsPerTask))
	columns, err := s.findRanges(ctx)
	if err != nil {
		return nil, err
	}
	return columns, s.findDeviations(ctx, columns)
}

// findRanges gives each column its extremes and its mean.
func (s survey) findRanges(ctx context.Context) ([]summary, error) {
	ranges := make([][]summary, s.threads)
	for worker := range ranges {
		ranges[worker] = slices.Repeat([]summary{{Lowest: math.Inf(1), Highest: math.Inf(-1)}}, len(s.features))
	}
	scratch := make([]*simd.Ranges, s.threads)
	sums, err := s.columnSums(ctx, func(worker int, which witness, row []float64) {
		for j, value := range row {
			ranges[worker][j].include(value, which)
		}
	}, func(worker int, t tile, sums []exact.Sum) {
		if scratch[worker] == nil {
			scratch[worker] = simd.NewRanges(t.size)
		}
		s.addRanges(t, scratch[worker], ranges[worker], sums)
	})
	if err != nil {
		return nil, err
	}
	columns := ranges[0]
	merge := func(other []summary) {
		for j, part := range other {
			if part.Lowest <= part.Highest {
				columns[j].include(part.Lowest, part.LowestRow)
				columns[j].include(part.Highest, part.HighestRow)
			}
		}
	}
	for _, other := range ranges[1:] {
		merge(other)
	}
	for j := range sums {
		columns[j].mean = sums[j].Mean()
		columns[j].values = sums[j].Count()
	}
	return columns, collective.Merge(ctx, s.data.Options().Ranks, columns, merge)
}

// deviations is one goroutine's part in the second pass.
type deviations struct {
	columns []summary
	// reaches holds a power of two near each column's reach, which keeps squares in range and rounds nothing.
	reaches []float64
	graded  []bool
	scratch *simd.Squares
}

// square also notes a column that is graded.
func (d *deviations) square(j int, value float64) float64 {
	column := &d.columns[j]
	if !d.graded[j] && column.surrounds(value) {
		d.graded[j] = true
	}
	deviation := (value - column.mean) / d.reaches[j]
	return deviation * deviation
}

func (s survey) findDeviations(ctx context.Context, columns []summary) error {
	reaches := make([]float64, len(columns))
	for j := range columns {
		reach, _ := columns[j].reach()
		_, exponent := math.Frexp(reach)
		reaches[j] = math.Ldexp(1, exponent)
	}
	workers, graded := make([]deviations, s.threads), make([][]bool, s.threads)
	for worker := range workers {
		graded[worker] = make([]bool, len(columns))
		workers[worker] = deviations{columns: columns, reaches: reaches, graded: graded[worker]}
	}
	squares, err := s.columnSums(ctx, func(worker int, _ witness, row []float64) {
		for j, value := range row {
			row[j] = workers[worker].square(j, value)
		}
	}, func(worker int, t tile, sums []exact.Sum) {
		d := &workers[worker]
		if d.scratch == nil {
			d.scratch = newSquares(columns, reaches)
		}
		s.addSquares(t, d, sums)
	})
	if err != nil {
		return err
	}
	graded, err = collective.Concat(ctx, s.data.Options().Ranks, graded)
	for j := range squares {
		columns[j].deviation = math.Sqrt(squares[j].Mean()) * reaches[j]
		columns[j].graded = slices.ContainsFunc(graded, func(seen []bool) bool { return seen[j] })
	}
	return err
}

// columnSums adds up the pipeline's output, after visit has seen, and perhaps
// changed, each row. Missing values are left out. addTile does both for many rows at once.
func (s survey) columnSums(ctx context.Context, visit func(worker int, which witness, row []float64), addTile func(worker int, t tile, sums []exact.Sum)) ([]exact.Sum, error) {
	width := len(s.features)
	stripRows := stripRows(width)
	sums, mappers := make([][]exact.Sum, s.threads), make([]*Mapper, s.threads)
	for worker := range sums {
		sums[worker], mappers[worker] = make([]exact.Sum, len(s.features)), s.NewMapper()
	}
	above := 0
	for part, err := range s.data.Parts() {
		if err != nil {
			return nil, err
		}
		err = parallel.Blocks(ctx, s.threads, part.Len(), simd.MostStrips*stripRows, func(worker, first, end int) {
			if floats := part.Floats(); floats != nil && len(s.steps) == 0 && s.fences == nil && end-first >= stripRows {
				rest := end - (end-first)%stripRows
				addTile(worker, tile{part, first, above, floats[first*width : rest*width], width, stripRows * width}, sums[worker])
				first = rest
			}
			for i := first; i < end; i++ {
				row, _ := mappers[worker].Row(part, i)
				for j, fence := range s.fences {
					if fence.Excludes(row[j]) {
						row[j] = math.NaN()
					}
				}
				visit(worker, s.witness(part, above, i), row)
				for j, value := range row {
					addUnlessMissing(&sums[worker][j], value)
				}
			}
		})
		if err != nil {
			return nil, err
		}
		above += part.Len()
	}
	for _, other := range sums[1:] {
		for j := range other {
			sums[0][j].Merge(&other[j])
		}
	}
	return sums[0], collective.AddSums(ctx, s.data.Options().Ranks, sums[0])
}

// witness takes a row of a part, and the rows of the parts before it.
func (s survey) witness(part *dataset.Dataset, above, i int) witness {
	return witness{s.data.Number(above + i), part.Position(i)}
}

func addUnlessMissing(sum *exact.Sum, value float64) {
	if !math.IsNaN(value) {
		sum.Add(value)
	}
}

// findQuartiles adds the quartiles to each summary.
func (p *Pipeline) findQuartiles(ctx context.Context, data *dataset.Dataset, columns []summary) error {
	return p.eachColumn(ctx, data, func(k int, values []float64) {
		const quarter = (quantile.Points - 1) / 4
		table := quantile.New(values)
		columns[k].lowerQuartile = table[quarter]
		columns[k].median = table[2*quarter]
		columns[k].upperQuartile = table[3*quarter]
	})
}
