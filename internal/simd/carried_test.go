package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/internal/exact"
)

func TestAMarginIsNoMoreThanTheWinnersLeadAndNearlyAllOfIt(t *testing.T) {
	eachTrial(t, func(r *trial) {
		units, columns, count := 2+r.size%23, 1+r.size%41, 1+r.IntN(50)
		if r.IntN(3) == 0 {
			// Few wide units are ranked row by row.
			units = 2 + r.IntN(mostUnitsByRow-1)
			columns += leastColumnsByRow * units
		}
		prototypes, rows := r.floats(units*columns), r.floats(count*columns)
		lineup := r.k.NewLineup(units, columns)
		if !lineup.Pack(prototypes) {
			r.Fatal("ordinary prototypes were refused")
		}
		listed := guarded(r, 1+r.IntN(40), func() int32 { return r.Int32N(int32(count)) })
		winners, margins := lineup.NewRanker().Rank(rows, listed)
		for at, i := range listed {
			row := rows[int(i)*columns:][:columns]
			var distances []float64
			for prototype := range slices.Chunk(prototypes, columns) {
				distances = append(distances, math.Sqrt(exact.Distance(row, prototype)))
			}
			own := distances[winners[at]]
			next := slices.Min(slices.Delete(distances, int(winners[at]), int(winners[at])+1))
			lead, margin := max(0, next-own), float64(margins[at])
			lengths := math.Sqrt(float64(r.k.Norm(row))) + next
			if !(margin <= lead && margin >= lead-0.02*lengths) {
				r.Fatalf("size %d: the margin is %g for a lead of %g", r.size, margin, lead)
			}
		}
	})
}

func TestALineupGivesNoMarginWhereFloat32Overflows(t *testing.T) {
	for _, k := range Available() {
		lineup := k.NewLineup(2, 1)
		if lineup.Pack([]float32{0, 1e19}) {
			t.Errorf("%s took a prototype whose products overflow", k.Name)
		}
		lineup.Pack([]float32{0, 1e15})
		_, margins := lineup.NewRanker().Rank([]float32{2e18, -2e19, 3e38}, []int32{0, 1, 2})
		if !slices.Equal(margins, []float32{0, 0, 0}) {
			t.Errorf("%s gave the margins %v", k.Name, margins)
		}
	}
}

func TestWideRowsGetNoMarginFromDistancesThatOverflowOrTie(t *testing.T) {
	const columns = 2 * leastColumnsByRow
	filled := func(values ...float32) (rows []float32) {
		for _, value := range values {
			rows = append(rows, slices.Repeat([]float32{value}, columns)...)
		}
		return rows
	}
	for _, k := range Available() {
		lineup := k.NewLineup(2, columns)
		lineup.Pack(filled(0, 2))
		winners, margins := lineup.NewRanker().Rank(filled(3e38, -2e19, 1, 2), []int32{0, 1, 2, 3})
		// The last row is on one unit, and √(512·2²) = 45.255 from the other.
		if !slices.Equal(margins[:3], []float32{0, 0, 0}) || winners[3] != 1 || !(margins[3] > 45.25 && margins[3] < 45.255) {
			t.Errorf("%s gave the winners %v and the margins %v", k.Name, winners, margins)
		}
	}
}

func TestSpendListsTheRowsThatHaveNoMarginLeft(t *testing.T) {
	eachTrial(t, func(r *trial) {
		losses := guarded(r, 1+r.IntN(30), r.Float32)
		margins := guarded(r, r.size, r.Float32)
		winners := guarded(r, r.size, func() int32 { return r.Int32N(int32(len(losses))) })
		want := slices.Clone(margins)
		spendPortable(want, winners, losses, marginShrink)
		var spent []int32
		for i, margin := range want {
			if margin <= 0 {
				spent = append(spent, int32(i))
			}
		}
		same(r, r.k.Spend(guarded(r, r.size, r.Int32), margins, winners, losses), spent)
		same(r, margins, want)
	})
}

func TestGroupScoresAreExactAndTheirBoundsJustUnderTheLeastDistance(t *testing.T) {
	eachTrial(t, func(r *trial) {
		units, width, count := 1+r.size%30, SketchStep*(1+r.size%5), 1+r.IntN(20)
		limit := int(32000 / math.Sqrt(float64(width)))
		value := func() int16 { return int16(r.IntN(2*limit+1) - limit) }
		dot := func(a, b []int16) (total int32) {
			for j := range width {
				total += int32(a[j]) * int32(b[j])
			}
			return total
		}
		vectors, rows := guarded(r, units*width, value), guarded(r, count*width, value)
		groups := r.k.NewSketchGroups(units, width)
		for unit, vector := range slices.Collect(slices.Chunk(vectors, width)) {
			groups.Pack(unit, vector, dot(vector, vector)/2)
		}
		norms := guarded(r, count, r.Int32)
		for i := range norms {
			norms[i] = dot(rows[i*width:], rows[i*width:])
		}
		listed := guarded(r, TileRows*(1+r.IntN(3)), func() int32 { return r.Int32N(int32(count)) })
		scores, bounds := guarded(r, count*GroupUnits, r.Int32), r.floats(count*groups.Stride)
		group := r.IntN(groups.Count)
		wantScores, wantBounds := slices.Clone(scores), slices.Clone(bounds)
		const allowance = 3
		groups.Score(group, scores, bounds, rows, norms, listed, allowance)
		for _, i := range listed {
			row, least := rows[int(i)*width:], math.Inf(1)
			for lane := range GroupUnits {
				score := int32(math.MaxInt32)
				if unit := group*GroupUnits + lane; unit < units {
					vector := vectors[unit*width:]
					score = dot(vector, vector)/2 - dot(vector, row)
					least = min(least, float64(norms[i])+float64(dot(vector, vector))-2*float64(dot(vector, row)))
				}
				wantScores[int(i)*GroupUnits+lane] = score
			}
			at := int(i)*groups.Stride + group
			if got := float64(bounds[at]) + allowance; !(got <= math.Sqrt(least)+0.01 && got >= math.Sqrt(max(0, least-2*groupRounding))-0.01) {
				r.Fatalf("size %d: the bound is %g for a distance of %g", r.size, got, math.Sqrt(least))
			}
			wantBounds[at] = bounds[at]
		}
		same(r, scores, wantScores)
		same(r, bounds, wantBounds)
	})
}

func TestLoosenHasItsTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		groups := r.k.NewSketchGroups(1+r.size, SketchStep)
		got, drifts := r.floats(groups.Stride), guarded(r, groups.Stride, r.Float32)
		want := slices.Clone(got)
		same(r, []float32{groups.Loosen(got, drifts)}, []float32{loosenPortable(want, drifts)})
		same(r, got, want)
	})
}
