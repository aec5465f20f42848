package stm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/stm"
)

// mapWithHits returns an untrained SOM whose units have these prototypes, and win so many rows.
func mapWithHits(t *testing.T, grid stm.Grid, prototypes [][]float64, hits []int) *stm.Model {
	t.Helper()
	var rows [][]float64
	for unit, count := range hits {
		rows = append(rows, slices.Repeat(prototypes[unit:unit+1], count)...)
	}
	return fit(t, tableOf(rows), stm.Config{Kind: stm.SOM, Grid: grid, Prototypes: tableOf(prototypes), Epochs: stm.NoEpochs, Preparation: unscaled})
}

func sumOfSquares(rows [][]float64) (total float64) {
	for _, a := range rows {
		for _, b := range rows {
			total += squaredGap(a, b) / float64(2*len(rows))
		}
	}
	return total
}

// slowCosts give the cost of joining two groups of rows, straight from the definitions.
var slowCosts = map[stm.Linkage]func(a, b [][]float64) float64{
	stm.LinkWard: func(a, b [][]float64) float64 {
		return sumOfSquares(slices.Concat(a, b)) - sumOfSquares(a) - sumOfSquares(b)
	},
	stm.LinkAverage: func(a, b [][]float64) (mean float64) {
		for _, x := range a {
			for _, y := range b {
				mean += math.Sqrt(squaredGap(x, y)) / float64(len(a)*len(b))
			}
		}
		return mean
	},
}

// slowLinkage tries every pair of groups at every join, and returns the lowest unit of each unit's group.
func slowLinkage(model *stm.Model, count int, options stm.SegmentOptions) []int {
	var groups []int
	rows := map[int][][]float64{}
	prototypes := model.Prototypes()
	for index, unit := range model.Units() {
		groups = append(groups, index)
		rows[index] = slices.Repeat(prototypes[index:index+1], unit.Hits)
	}
	grid := model.Settings().Grid
	for range len(groups) - count {
		var kept, absorbed int
		least := math.Inf(1)
		tried := map[[2]int]bool{}
		for unit, a := range groups {
			for other, b := range groups {
				if a >= b || tried[[2]int{a, b}] || options.Connected && grid.Distance(unit, other) != 1 {
					continue
				}
				tried[[2]int{a, b}] = true
				if cost := slowCosts[options.Linkage](rows[a], rows[b]); cost < least {
					kept, absorbed = a, b
					least = cost
				}
			}
		}
		rows[kept] = append(rows[kept], rows[absorbed]...)
		for unit, group := range groups {
			if group == absorbed {
				groups[unit] = kept
			}
		}
	}
	return groups
}

func anyHits(r *rapid.T, units, fewest int) []int {
	hits := rapid.SliceOfN(rapid.IntRange(fewest, 3), units, units).Draw(r, "hits")
	hits[0]++
	return hits
}

var allLinkages = []stm.SegmentOptions{
	{Linkage: stm.LinkWard}, {Linkage: stm.LinkWard, Connected: true}, {Linkage: stm.LinkAverage}, {Linkage: stm.LinkKMeans},
}

func TestWardAndAverageAgreeWithTheirDefinitionsOnRepeatedRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid := stm.Rect(rapid.IntRange(1, 3).Draw(r, "rows"), rapid.IntRange(1, 5).Draw(r, "columns"))
		options := rapid.SampledFrom(allLinkages[:3]).Draw(r, "options")
		count := rapid.IntRange(1, grid.Units()).Draw(r, "segments")
		points, _ := blobs(grid.Units(), 2, rapid.Uint64().Draw(r, "seed"))
		model := mapWithHits(t, grid, points, anyHits(r, grid.Units(), 1))
		names := segmentsOf(must(model.SegmentBy(t.Context(), count, options)))
		lowest := make([]int, len(points))
		for unit, name := range names {
			lowest[unit] = slices.Index(names, name)
		}
		wantEqual(r, "groups", lowest, slowLinkage(model, count, options)...)
	})
}

// pieces counts the parts of a grid in which units of one name touch.
func pieces(grid stm.Grid, names []string) (count int) {
	seen := make([]bool, len(names))
	var visit func(unit int)
	visit = func(unit int) {
		seen[unit] = true
		for other, name := range names {
			if !seen[other] && name == names[unit] && grid.Distance(unit, other) == 1 {
				visit(other)
			}
		}
	}
	for unit := range names {
		if !seen[unit] {
			visit(unit)
			count++
		}
	}
	return count
}

func TestEverySegmentHasRowsAndEmptyUnitsJoinTheirNearest(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid, options := anyGrid(r), rapid.SampledFrom(allLinkages).Draw(r, "options")
		points, _ := blobs(grid.Units(), 2, rapid.Uint64().Draw(r, "seed"))
		hits := anyHits(r, grid.Units(), 0)
		occupied := len(slices.DeleteFunc(slices.Clone(hits), func(count int) bool { return count == 0 }))
		count := rapid.IntRange(1, occupied).Draw(r, "segments")
		model := mapWithHits(t, grid, points, hits)
		names := segmentsOf(must(model.SegmentBy(t.Context(), count, options)))
		rows := make([]int, count)
		for unit, name := range names {
			rows[must(strconv.Atoi(name))] += hits[unit]
			nearest := 0
			for other := range points {
				if hits[other] > 0 && squaredGap(points[unit], points[other]) < squaredGap(points[unit], points[nearest]) {
					nearest = other
				}
			}
			if !options.Connected && name != names[nearest] {
				r.Fatalf("unit %d is not with unit %d, its nearest that has rows", unit, nearest)
			}
		}
		if rows[count-1] == 0 || !slices.IsSortedFunc(rows, func(a, b int) int { return b - a }) {
			r.Fatalf("the segments have %v rows", rows)
		}
		if options.Connected {
			wantEqual(r, "pieces", []int{pieces(grid, names)}, count)
		}
		_, err := model.SegmentBy(t.Context(), occupied+1, options)
		wantError(r, err, "the number of units that have rows")
	})
}

func TestKMeansLinkageCountsEachUnitByItsRows(t *testing.T) {
	points := [][]float64{{0}, {4}, {10}}
	// Joining the first two adds 8 to the sum of squares, and the last two 18. With the rows below it is 80 and 34.
	wantEqual(t, "even", segmentsOf(must(mapWithHits(t, stm.Rect(1, 3), points, []int{1, 1, 1}).Segment(t.Context(), 2, false))), "0", "0", "1")
	wantEqual(t, "uneven", segmentsOf(must(mapWithHits(t, stm.Rect(1, 3), points, []int{10, 10, 1}).Segment(t.Context(), 2, false))), "1", "0", "0")
}

// groupsAt returns rows in round groups of deviation 1.
func groupsAt(centres [][]float64, sizes ...int) (rows [][]float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for group, centre := range centres {
		for range sizes[group%len(sizes)] {
			row := slices.Clone(centre)
			for j := range row {
				row[j] += random.NormFloat64()
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func rowsBySegment(model *stm.Model) []int {
	names := model.Segments()
	rows := make([]int, len(names))
	for _, unit := range model.Units() {
		rows[slices.Index(names, unit.Segment)] += unit.Hits
	}
	return rows
}

// Halving a large group would take a little more off the inertia.
func TestASmallFarGroupGetsItsOwnSegment(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0}, {40, 0}, {0, 5.8}}, 500, 500, 10)
	for _, options := range allLinkages {
		model := fit(t, tableOf(rows), stm.Config{Segments: 3, Linkage: options.Linkage, Connected: options.Connected, Preparation: unscaled, Sigma: &stm.Schedule{Start: 4, End: 0.2}})
		if options.Linkage != stm.LinkWard {
			wantEqual(t, string(options.Linkage), rowsBySegment(model), 500, 500, 10)
		}
		wantEqual(t, "recorded linkage", []stm.Linkage{model.Settings().Linkage}, options.Linkage)
	}
}

func TestTheUnitsOfALargeMapAreGatheredWithoutLosingARareGroup(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0}, {30, 0}, {0, 90}}, 1500, 1097, 3)
	model := mapWith(t, stm.Rect(50, 52), tableOf(rows))
	for _, linkage := range []stm.Linkage{stm.LinkKMeans, stm.LinkAverage} {
		wantEqual(t, string(linkage), rowsBySegment(must(model.SegmentBy(t.Context(), 3, stm.SegmentOptions{Linkage: linkage}))), 1500, 1097, 3)
	}
}
