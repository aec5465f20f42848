package prepare

import (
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
	s := survey{Pipeline: p, data: data, kernels: options.kernels(), threads: max(1, min(options.Threads, data.ShareLen()/rowsPerTask)), fences: fences}
	columns, err := s.findRanges(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.findDeviations(ctx, columns); err != nil || !options.weighs(data) {
		return columns, err
	}
	return columns, s.reweigh(ctx, columns)
}

// findRanges gives each column its extremes and its mean.
func (s survey) findRanges(ctx context.Context) ([]summary, error) {
	ranges := make([][]summary, s.threads)
	for worker := range ranges {
		ranges[worker] = slices.Repeat([]summary{{Lowest: math.Inf(1), Highest: math.Inf(-1)}}, len(s.features))
	}
	scratch := make([]*simd.Ranges, s.threads)
	sums, err := s.columnSums(ctx, func(worker int, which witness, row []float64) {
		own := ranges[worker][:len(row)]
		for j, value := range row {
			if column := &own[j]; value <= column.Lowest || value >= column.Highest {
				column.include(value, which)
			}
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

func (s survey) findDeviations(ctx context.Context, columns []summary) error {
	means, reaches := make([]float64, len(columns)), make([]float64, len(columns))
	// ungraded holds the columns in which each worker has seen no value between the extremes.
	ungraded := make([][]int, s.threads)
	for j := range columns {
		reach, _ := columns[j].reach()
		// A power of two near the reach keeps squares in range and rounds nothing.
		_, exponent := math.Frexp(reach)
		means[j], reaches[j] = columns[j].mean, math.Ldexp(1, exponent)
		for worker := 0; worker < s.threads && columns[j].Lowest < columns[j].Highest; worker++ {
			ungraded[worker] = append(ungraded[worker], j)
		}
	}
	scratch := make([]*simd.Squares, s.threads)
	squares, err := s.columnSums(ctx, func(worker int, _ witness, row []float64) {
		if len(ungraded[worker]) > 0 {
			ungraded[worker] = slices.DeleteFunc(ungraded[worker], func(j int) bool { return columns[j].surrounds(row[j]) })
		}
		s.kernels.Rescale(row, means, reaches)
		for j, deviation := range row {
			row[j] = deviation * deviation
		}
	}, func(worker int, t tile, sums []exact.Sum) {
		ungraded[worker] = slices.DeleteFunc(ungraded[worker], func(j int) bool { return t.grades(j, &columns[j]) })
		if scratch[worker] == nil {
			scratch[worker] = newSquares(means, reaches)
		}
		s.addSquares(t, scratch[worker], means, reaches, sums)
	})
	if err != nil {
		return err
	}
	ungraded, err = collective.Concat(ctx, s.data.Options().Ranks, ungraded)
	for j := range squares {
		columns[j].deviation = math.Sqrt(squares[j].Mean()) * reaches[j]
		columns[j].graded = columns[j].Lowest < columns[j].Highest && slices.ContainsFunc(ungraded, func(own []int) bool {
			_, listed := slices.BinarySearch(own, j)
			return !listed
		})
	}
	return err
}

// columnSums adds up the pipeline's output, after visit has seen, and perhaps
// changed, each row. Missing values are left out. addTile does both for many rows at once.
func (s survey) columnSums(ctx context.Context, visit func(worker int, which witness, row []float64), addTile func(worker int, t tile, sums []exact.Sum)) ([]exact.Sum, error) {
	width := len(s.features)
	adders := make([]*adder, s.threads)
	above := 0
	for part, err := range s.data.Parts() {
		if err != nil {
			return nil, err
		}
		err = parallel.Blocks(ctx, s.threads, part.Len(), simd.MostStrips*stripRows(width), func(worker, first, end int) {
			if adders[worker] == nil {
				adders[worker] = s.newAdder()
			}
			a := adders[worker]
			if t, ok := s.tile(part, above, first, end); ok {
				addTile(worker, t, a.sumsOfTiles())
				first += len(t.values) / width
			}
			for i := first; i < end; i++ {
				row, _ := a.mapper.Row(part, i)
				for j, fence := range s.fences {
					if fence.Excludes(row[j]) {
						row[j] = math.NaN()
					}
				}
				visit(worker, s.witness(part, above, i), row)
				a.add(row)
			}
		})
		if err != nil {
			return nil, err
		}
		above += part.Len()
	}
	sums := make([]exact.Sum, len(s.features))
	for _, a := range adders {
		for j := 0; a != nil && j < len(sums); j++ {
			a.totals.AddTo(&sums[j], j, a.rows-a.gaps[j])
			if a.tiled != nil {
				sums[j].Merge(&a.tiled[j])
			}
		}
	}
	return sums, collective.AddSums(ctx, s.data.Options().Ranks, sums)
}

// witness takes a row of a part, and the rows of the parts before it.
func (s survey) witness(part *dataset.Dataset, above, i int) witness {
	return witness{s.data.Number(above + i), part.Position(i)}
}

// adder is one goroutine's part of the column sums.
type adder struct {
	mapper *Mapper
	totals *simd.ColumnSums
	rows   int
	gaps   []int
	tiled  []exact.Sum
}

func (a *adder) sumsOfTiles() []exact.Sum {
	if a.tiled == nil {
		a.tiled = make([]exact.Sum, len(a.gaps))
	}
	return a.tiled
}

func (s survey) newAdder() *adder {
	return &adder{mapper: s.NewMapper(), totals: s.kernels.NewColumnSums(len(s.features)), gaps: make([]int, len(s.features))}
}

// add overwrites the row.
func (a *adder) add(row []float64) {
	for j, value := range row {
		if math.IsNaN(value) {
			row[j] = 0
			a.gaps[j]++
		}
	}
	a.totals.Add(row)
	a.rows++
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
