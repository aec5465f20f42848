package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

const rowsPerTask = 2048

// summary describes one column of the pipeline's output so far.
type summary struct {
	lowest, highest       float64
	lowestRow, highestRow int
	mean, deviation       float64
	// graded says that some value lies between the lowest and the highest.
	graded bool
	// median and interquartile are set by findQuartiles.
	median, interquartile float64
}

func (s *summary) include(value float64, row int) {
	if value < s.lowest || value == s.lowest && row < s.lowestRow {
		s.lowest, s.lowestRow = value, row
	}
	if value > s.highest || value == s.highest && row < s.highestRow {
		s.highest, s.highestRow = value, row
	}
}

// reach is the largest distance from the mean, and the row that has it.
func (s *summary) reach() (float64, int) {
	if s.mean-s.lowest > s.highest-s.mean {
		return s.mean - s.lowest, s.lowestRow
	}
	return s.highest - s.mean, s.highestRow
}

// dominantRow finds a row that holds over 99% of the column's variance. A lone
// value in an otherwise constant column flattens nothing, and does not count.
func (s *summary) dominantRow(rows int) (row int, dominates bool) {
	reach, row := s.reach()
	n := float64(rows)
	share := reach / s.deviation * reach / s.deviation / (n - 1)
	return row, rows >= 20 && share > 0.99 && s.graded
}

// summarise uses exact sums, so the threads and their order change nothing.
func (p *Pipeline) summarise(ctx context.Context, data *dataset.Dataset, threads int) ([]summary, error) {
	threads = max(1, min(threads, data.Len()/rowsPerTask))
	ranges := make([][]summary, threads)
	for worker := range ranges {
		for range p.features {
			ranges[worker] = append(ranges[worker], summary{lowest: math.Inf(1), highest: math.Inf(-1)})
		}
	}
	means, err := p.columnMeans(ctx, data, threads, func(worker, i int, row []float64) {
		for j, value := range row {
			ranges[worker][j].include(value, i)
		}
	})
	if err != nil {
		return nil, err
	}
	columns, reaches := slices.Clone(ranges[0]), make([]float64, len(means))
	for j := range columns {
		for _, other := range ranges[1:] {
			if part := other[j]; part.lowest <= part.highest {
				columns[j].include(part.lowest, part.lowestRow)
				columns[j].include(part.highest, part.highestRow)
			}
		}
		columns[j].mean = means[j]
		reach, _ := columns[j].reach()
		// A power of two near the reach keeps squares in range and rounds nothing.
		_, exponent := math.Frexp(reach)
		reaches[j] = math.Ldexp(1, exponent)
	}
	variances, err := p.columnMeans(ctx, data, threads, func(worker, _ int, row []float64) {
		for j, value := range row {
			if value > columns[j].lowest && value < columns[j].highest {
				ranges[worker][j].graded = true
			}
			deviation := (value - means[j]) / reaches[j]
			row[j] = deviation * deviation
		}
	})
	for j, variance := range variances {
		columns[j].deviation = math.Sqrt(variance) * reaches[j]
		columns[j].graded = slices.ContainsFunc(ranges, func(part []summary) bool { return part[j].graded })
	}
	return columns, err
}

// columnMeans averages the pipeline's output, after visit has seen, and perhaps
// changed, each row. Missing values are left out.
func (p *Pipeline) columnMeans(ctx context.Context, data *dataset.Dataset, threads int, visit func(worker, i int, row []float64)) ([]float64, error) {
	sums, mappers := make([][]exact.Sum, threads), make([]*Mapper, threads)
	for worker := range sums {
		sums[worker], mappers[worker] = make([]exact.Sum, len(p.features)), p.NewMapper()
	}
	err := parallel.Blocks(ctx, threads, data.Len(), rowsPerTask, func(worker, first, end int) {
		for i := first; i < end; i++ {
			row, _ := mappers[worker].Row(data, i)
			visit(worker, i, row)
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
	means := make([]float64, len(p.features))
	for j := range means {
		for _, other := range sums[1:] {
			sums[0][j].Merge(&other[j])
		}
		means[j] = sums[0][j].Mean()
	}
	return means, nil
}
