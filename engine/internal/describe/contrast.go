package describe

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Contrast compares a group with all the rows, in a column of numbers or in one category.
type Contrast struct {
	// Category is -1 for numbers.
	Column, Category int
	// Value and Overall are means, or the category's shares.
	Value, Overall float64
	// Effect is their difference in standard deviations of all the rows: 0 if those
	// are all alike, and NaN if the group has no value.
	Effect float64
}

// Comparison sets a group beside all the rows, which include it.
type Comparison struct {
	Columns        []dataset.Column
	Group, Overall Summary
}

// Contrasts returns one for each column of numbers, and each category that has a share.
func (c Comparison) Contrasts() (contrasts []Contrast) {
	for j := range c.Columns {
		contrasts = append(contrasts, c.contrastsIn(j)...)
	}
	return contrasts
}

func (c Comparison) contrastsIn(j int) (contrasts []Contrast) {
	own, all := c.Group.Columns[j], c.Overall.Columns[j]
	add := func(category int, value, overall, deviation float64) {
		// Means of one constant differ by rounding.
		if !(deviation > 1e-12*math.Abs(overall)) {
			deviation = math.Inf(1)
		}
		contrasts = append(contrasts, Contrast{j, category, value, overall, (value - overall) / deviation})
	}
	if c.Columns[j].Categories == nil {
		add(-1, own.Typical, all.Typical, all.Deviation)
	}
	for k, share := range all.Shares {
		add(k, own.Shares[k], share, math.Sqrt(share*(1-share)))
	}
	return contrasts
}

// Distinctive returns the few contrasts that set the group apart, at most one for a column, the largest first.
func (c Comparison) Distinctive() (found []Contrast) {
	const most = 5
	for j := range c.Columns {
		notable := slices.DeleteFunc(c.contrastsIn(j), func(contrast Contrast) bool { return !c.isNotable(contrast) })
		if len(notable) > 0 {
			found = append(found, slices.MaxFunc(notable, func(a, b Contrast) int { return cmp.Compare(telling(a), telling(b)) }))
		}
	}
	slices.SortStableFunc(found, func(a, b Contrast) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return found[:min(len(found), most)]
}

// telling ranks a column's categories. One that a group has says more than one that it lacks.
func telling(c Contrast) float64 { return max(c.Effect, -c.Effect/2) }

// isNotable reports whether the group differs from the other rows by enough to matter, and by more than chance.
func (c Comparison) isNotable(contrast Contrast) bool {
	const leastEffect, standardErrors = 0.3, 3
	own, all := c.Group.Columns[contrast.Column].Known, c.Overall.Columns[contrast.Column].Known
	others := 1 - own/all
	if !(others > 1e-9) {
		return false
	}
	size := math.Abs(contrast.Effect)
	// Among n rows no difference can pass √n standard errors, so a small table is asked for half of that.
	return size/others >= leastEffect && size*math.Sqrt(own/others) >= min(standardErrors, math.Sqrt(all)/2)
}
