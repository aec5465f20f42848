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
)

const (
	rowsPerTask   = 2048
	valuesPerTask = 1 << 16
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
	// fences, unless nil, holds one for each column. A value outside counts as missing.
	fences []wild.Fence
}

// summarise uses exact sums, so threads, parts and ranks change nothing.
func (p *Pipeline) summarise(ctx context.Context, data *dataset.Large, threads int, fences []wild.Fence) ([]summary, error) {
	s := survey{Pipeline: p, data: data, threads: max(1, min(threads, data.ShareLen()/rowsPerTask)), fences: fences}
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
	sums, err := s.columnSums(ctx, func(worker int, which witness, row []float64) {
		for j, value := range row {
			ranges[worker][j].include(value, which)
		}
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
	reaches, graded := make([]float64, len(columns)), make([][]bool, s.threads)
	for worker := range graded {
		graded[worker] = make([]bool, len(columns))
	}
	for j := range columns {
		reach, _ := columns[j].reach()
		// A power of two near the reach keeps squares in range and rounds nothing.
		_, exponent := math.Frexp(reach)
		reaches[j] = math.Ldexp(1, exponent)
	}
	squares, err := s.columnSums(ctx, func(worker int, _ witness, row []float64) {
		seen := graded[worker]
		for j, value := range row {
			column := &columns[j]
			if !seen[j] && value > column.Lowest && value < column.Highest {
				seen[j] = true
			}
			deviation := (value - column.mean) / reaches[j]
			row[j] = deviation * deviation
		}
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
// changed, each row. Missing values are left out.
func (s survey) columnSums(ctx context.Context, visit func(worker int, which witness, row []float64)) ([]exact.Sum, error) {
	sums, mappers := make([][]exact.Sum, s.threads), make([]*Mapper, s.threads)
	for worker := range sums {
		sums[worker], mappers[worker] = make([]exact.Sum, len(s.features)), s.NewMapper()
	}
	above := 0
	for part, err := range s.data.Parts() {
		if err != nil {
			return nil, err
		}
		err = parallel.Blocks(ctx, s.threads, part.Len(), 1+valuesPerTask/len(s.features), func(worker, first, end int) {
			for i := first; i < end; i++ {
				row, _ := mappers[worker].Row(part, i)
				for j, fence := range s.fences {
					if fence.Excludes(row[j]) {
						row[j] = math.NaN()
					}
				}
				visit(worker, witness{s.data.Number(above + i), part.Position(i)}, row)
				for j, value := range row {
					if !math.IsNaN(value) {
						sums[worker][j].Add(value)
					}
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
