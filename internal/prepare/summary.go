package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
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
	// graded says that some value lies between the lowest and the highest.
	graded bool
	// median and interquartile are set by findQuartiles.
	median, interquartile float64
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

// dominantRow finds a row that holds over 99% of the column's variance. A lone
// value in an otherwise constant column flattens nothing, and does not count.
func (s *summary) dominantRow(rows int) (row witness, dominates bool) {
	reach, row := s.reach()
	n := float64(rows)
	share := reach / s.deviation * reach / s.deviation / (n - 1)
	return row, rows >= 20 && share > 0.99 && s.graded
}

// summarise uses exact sums, so threads, parts and ranks change nothing.
func (p *Pipeline) summarise(ctx context.Context, data *dataset.Large, threads int) ([]summary, error) {
	threads = max(1, min(threads, data.ShareLen()/rowsPerTask))
	columns, err := p.findRanges(ctx, data, threads)
	if err != nil {
		return nil, err
	}
	return columns, p.findDeviations(ctx, data, threads, columns)
}

// findRanges gives each column its extremes and its mean.
func (p *Pipeline) findRanges(ctx context.Context, data *dataset.Large, threads int) ([]summary, error) {
	ranges := make([][]summary, threads)
	for worker := range ranges {
		ranges[worker] = slices.Repeat([]summary{{Lowest: math.Inf(1), Highest: math.Inf(-1)}}, len(p.features))
	}
	means, err := p.columnMeans(ctx, data, threads, func(worker int, which witness, row []float64) {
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
	for j, mean := range means {
		columns[j].mean = mean
	}
	return columns, collective.Merge(ctx, data.Options().Ranks, columns, merge)
}

func (p *Pipeline) findDeviations(ctx context.Context, data *dataset.Large, threads int, columns []summary) error {
	reaches, graded := make([]float64, len(columns)), make([][]bool, threads)
	for worker := range graded {
		graded[worker] = make([]bool, len(columns))
	}
	for j := range columns {
		reach, _ := columns[j].reach()
		// A power of two near the reach keeps squares in range and rounds nothing.
		_, exponent := math.Frexp(reach)
		reaches[j] = math.Ldexp(1, exponent)
	}
	variances, err := p.columnMeans(ctx, data, threads, func(worker int, _ witness, row []float64) {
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
	graded, err = collective.Concat(ctx, data.Options().Ranks, graded)
	for j, variance := range variances {
		columns[j].deviation = math.Sqrt(variance) * reaches[j]
		columns[j].graded = slices.ContainsFunc(graded, func(seen []bool) bool { return seen[j] })
	}
	return err
}

// columnMeans averages the pipeline's output, after visit has seen, and perhaps
// changed, each row. Missing values are left out.
func (p *Pipeline) columnMeans(ctx context.Context, data *dataset.Large, threads int, visit func(worker int, which witness, row []float64)) ([]float64, error) {
	sums, mappers := make([][]exact.Sum, threads), make([]*Mapper, threads)
	for worker := range sums {
		sums[worker], mappers[worker] = make([]exact.Sum, len(p.features)), p.NewMapper()
	}
	above := 0
	for part, err := range data.Parts() {
		if err != nil {
			return nil, err
		}
		err = parallel.Blocks(ctx, threads, part.Len(), 1+valuesPerTask/len(p.features), func(worker, first, end int) {
			for i := first; i < end; i++ {
				row, _ := mappers[worker].Row(part, i)
				visit(worker, witness{data.Number(above + i), part.Position(i)}, row)
				for j, value := range row {
					if !math.IsNaN(value) {
						sums[worker][j].Add(value)
					}
				}
			}
		})
		if above += part.Len(); err != nil {
			return nil, err
		}
	}
	for _, other := range sums[1:] {
		for j := range other {
			sums[0][j].Merge(&other[j])
		}
	}
	err := collective.AddSums(ctx, data.Options().Ranks, sums[0])
	means := make([]float64, len(p.features))
	for j := range means {
		means[j] = sums[0][j].Mean()
	}
	return means, err
}
