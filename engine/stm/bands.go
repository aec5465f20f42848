package stm

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
)

// bands lay an STM out by a target. Each is a range of it, and has a strip of the grid for
// its anchor, with the lowest at the start of the longest axis. The other axes are left to
// the rows. Since a band is a class, its rows can be summed on any device and rank.
type bands []band

type band struct {
	// Highest is its largest target. The last band takes any larger ones too.
	Highest float64 `json:"highest"`
	// End is the share of the rows in this band and the lower ones, and so of the axis.
	End float64 `json:"end"`
}

// bandSigma is the radius of ψ round a band's strip.
const bandSigma = 0.5

// newBands cuts sorted targets into about so many bands of equal size. Equal targets stay together.
func newBands(sorted []float64, count int) (b bands) {
	below := func(value float64) int { return sort.SearchFloat64s(sorted, value) }
	var ends []int
	for k := 1; k <= count; k++ {
		value := sorted[(k*len(sorted)-1)/count]
		first, end := below(value), below(math.Nextafter(value, math.Inf(1)))
		// A value that fills a band alone must not swallow the rarer ones under it.
		if first > 0 && (end-first)*count >= len(sorted) {
			ends = append(ends, first)
		}
		ends = append(ends, end)
	}
	slices.Sort(ends)
	for _, end := range slices.Compact(ends) {
		b = append(b, band{sorted[end-1], float64(end) / float64(len(sorted))})
	}
	return b
}

// label gives each row that has a target its band for a class.
func (b bands) label(data *dataset.Large) *dataset.Large {
	names := make([]string, len(b))
	for k := range names {
		names[k] = strconv.Itoa(k)
	}
	return data.Relabelled(names, func(part *dataset.Dataset, i int) int {
		targets := part.TargetValues()
		if targets == nil || math.IsNaN(targets[i]) {
			return -1
		}
		return sort.Search(len(b)-1, func(k int) bool { return targets[i] <= b[k].Highest })
	})
}

// weights returns ψ by (band, unit), then that of rows without a target, and the band that each unit lies in.
func (b bands) weights(g Grid, sigma, unlabelled float64) (psi []float64, regions []int32) {
	shape := g.shape()
	axis := slices.Index(shape[:], int(g.longestSide()))
	regions = make([]int32, g.Units())
	start := 0.0
	for k, own := range b {
		end := float64(own.End * g.longestSide())
		for unit := range regions {
			middle := float64(g.cell(unit)[axis]) + 0.5
			if middle >= start {
				regions[unit] = int32(k)
			}
			outside := max(0, start-middle, middle-end)
			psi = append(psi, gaussian(outside*outside, sigma))
		}
		start = end
	}
	return append(psi, slices.Repeat([]float64{unlabelled}, len(regions))...), regions
}

// setUpBands makes the operator φ·ψ, for so many rows with a target out of all.
func (f *fitting) setUpBands(phi operator, labelled, all int) {
	f.AnchorSigma = cmp.Or(f.AnchorSigma, bandSigma)
	var psi []float64
	psi, f.unitClasses = f.target.Bands.weights(f.Grid, f.AnchorSigma, unlabelledWeight(labelled, all))
	f.operator = f.anchoredOperator(phi, psi)
}

// isBanded says that the rows' classes are bands, which the model does not have for labels.
func (f *fitting) isBanded() bool { return f.target != nil && f.target.Bands != nil }
