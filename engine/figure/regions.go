package figure

import (
	"math"
	"slices"
)

// regions returns the sets of touching units that share a category, the largest first.
func (b *board) regions(l *layer) (regions [][]int) {
	seen := make([]bool, len(b.centres))
	for first := range b.centres {
		if seen[first] || math.IsNaN(l.values[first]) {
			continue
		}
		region := []int{first}
		seen[first] = true
		for next := 0; next < len(region); next++ {
			for _, other := range b.across[region[next]] {
				if other >= 0 && !seen[other] && l.values[other] == l.values[first] {
					seen[other], region = true, append(region, other)
				}
			}
		}
		regions = append(regions, region)
	}
	slices.SortStableFunc(regions, func(a, b []int) int { return len(b) - len(a) })
	return regions
}

// nameplate is where a region's name goes, in cells.
type nameplate struct {
	name string
	at   point
	room float64
	// main marks the largest region of its category.
	main bool
}

// nameplates puts each region's name on its middle row, in the middle of the units there.
func (b *board) nameplates(l *layer) (plates []nameplate) {
	named := map[string]bool{}
	for _, region := range b.regions(l) {
		var mean point
		for _, unit := range region {
			mean = point{mean.x + b.centres[unit].x/float64(len(region)), mean.y + b.centres[unit].y/float64(len(region))}
		}
		far := func(unit int) float64 { return math.Hypot(b.centres[unit].x-mean.x, b.centres[unit].y-mean.y) }
		middle := region[0]
		for _, unit := range region {
			if far(unit) < far(middle)-1e-9 {
				middle = unit
			}
		}
		// In both the square and the hexagon, side 1 faces right and the opposite side faces left.
		left, right := b.lastAlike(l, middle, 1+len(b.outline)/2), b.lastAlike(l, middle, 1)
		name := l.Category(l.values[middle])
		plates = append(plates, nameplate{name, point{(left.x + right.x) / 2, left.y}, right.x - left.x + 1, !named[name]})
		named[name] = true
	}
	return plates
}

func (b *board) lastAlike(l *layer, unit, side int) point {
	for next := unit; next >= 0 && !l.apart(unit, next); next = b.across[next][side] {
		unit = next
	}
	return b.centres[unit]
}

func (v view) borders(p pen, l *layer) {
	p.stroke(ink, max(0.4, min(1.5, v.cell.x/16)), v.sides(l.apart)...)
}

const anchorRadius = 5

// nameRegions writes the names that have room, so that colour is never the only
// clue. A name steps aside from an anchor.
func (v view) nameRegions(p pen, l *layer, anchors ...point) {
	if l == nil || l.Categories == nil || v.cell.y < 3 {
		return
	}
	style := headingText
	style.size = max(9, min(13, v.cell.y/3))
	clearance := anchorRadius + 2 + 0.65*style.size
	for _, plate := range v.nameplates(l) {
		room := plate.room*v.cell.x - 0.8*style.size
		if fits := style.width(plate.name) <= room; !(plate.main && (fits || room >= 4*style.size)) && !(fits && v.cell.y >= 16) {
			continue
		}
		name, at := style.fit(plate.name, room), point{plate.at.x * v.cell.x, plate.at.y * v.cell.y}
		for _, anchor := range anchors {
			if math.Abs(at.x-anchor.x) < style.width(name)/2+clearance && math.Abs(at.y-anchor.y) < clearance {
				at.y = anchor.y + math.Copysign(clearance, at.y-anchor.y+1e-9)
			}
		}
		p.tag(name, at, style)
	}
}
