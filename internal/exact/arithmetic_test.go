package exact_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/internal/exact"
)

func TestExpAndLogAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-700, 700).Draw(t, "x")
		if got, want := exact.Exp(x), math.Exp(x); !(math.Abs(got-want) <= 1e-15*want) {
			t.Fatalf("exp: got %v, want %v", got, want)
		}
		y := rapid.Float64Range(1e-300, 1e300).Draw(t, "y")
		if got, want := exact.Log(y), math.Log(y); !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
			t.Fatalf("log: got %v, want %v", got, want)
		}
	})
	got := []float64{exact.Exp(0), exact.Exp(-1e9), exact.Exp(1e9), exact.Log(1), exact.Log(0)}
	if want := []float64{1, 0, math.Inf(1), 0, math.Inf(-1)}; !slices.Equal(got, want) || !math.IsNaN(exact.Exp(math.NaN())) {
		t.Errorf("at the edges: got %v, want %v", got, want)
	}
}

func TestSoftmaxSurvivesLargeLogits(t *testing.T) {
	logits := []float64{1000, 1000 + math.Log(3), -1000}
	logSum := exact.Softmax(logits)
	if !(math.Abs(logits[0]-0.25)+math.Abs(logits[1]-0.75)+logits[2]+math.Abs(logSum-1000-math.Log(4)) < 1e-12) {
		t.Errorf("got %v and %v", logits, logSum)
	}
}

func TestTheDistanceKeepsItsOrderOfOperations(t *testing.T) {
	// The square in lane 0 is 2^54, whose last place is 4. A lone 1 is lost
	// beside it, and the four in the odd lanes count because they meet first.
	x := []float32{1 << 27, 1, 1, 1, 1, 1, 1, 1, 1}
	if got := exact.Distance(x, make([]float32, len(x))); got != 1<<54+4 {
		t.Errorf("got 2^54 + %v, want 2^54 + 4", got-1<<54)
	}
}

func TestASumIsTheNearestFloatInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 1, 20).Draw(t, "values")
		var parts [2]exact.Sum
		want := new(big.Rat)
		for i, value := range append(values, -values[0]) {
			parts[i%2].Add(value)
			want.Add(want, new(big.Rat).SetFloat64(value))
		}
		parts[1].Merge(&parts[0])
		total, _ := want.Float64()
		mean, _ := want.Quo(want, big.NewRat(int64(len(values)+1), 1)).Float64()
		// A mean among the subnormal numbers is rounded twice.
		if parts[1].Total() != total || !(math.Abs(parts[1].Mean()-mean) <= math.SmallestNonzeroFloat64) {
			t.Fatalf("got %v and %v, want %v and %v", parts[1].Total(), parts[1].Mean(), total, mean)
		}
	})
}

func TestFixedPointKeepsSmallValuesBesideAHugeOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32Range(-8, 8), 1, 50).Draw(t, "values")
		huge := []float32{rapid.Float32Range(8, 1e38).Draw(t, "huge")}
		format := exact.NewFixedPoint(rapid.IntRange(51, 1<<40).Draw(t, "rows"), []float64{float64(huge[0])}, []float64{1})
		sums := make([]int64, format.Limbs)
		got := make([]float64, 1)
		want := 0.0
		exact.AddRow(format, sums, huge, 1)
		for _, value := range values {
			exact.AddRow(format, sums, []float32{value}, 1)
			want += float64(value)
		}
		exact.AddRow(format, sums, huge, -1)
		exact.ReadSums(format, got, sums, 0)
		if !(math.Abs(got[0]-want) <= float64(len(values))*0x1p-25) {
			t.Fatalf("got %v, want %v, with %+v", got[0], want, format)
		}
	})
}

func TestTheBoundNeverRulesOutTheWinner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 20).Draw(t, "width")
		offset := rapid.SampledFrom([]float32{0, 1e3, 1e5}).Draw(t, "offset")
		size := rapid.SampledFrom([]float32{1, 1e-22, 1e11}).Draw(t, "size")
		value := rapid.Map(rapid.Float32Range(-1, 1), func(v float32) float32 { return (v + offset) * size })
		points := rapid.SliceOfN(rapid.SliceOfN(value, width, width), 3, 9).Draw(t, "a row, then prototypes")
		row := points[0]
		origin := make([]float32, width)
		bound := exact.NewBound(width)
		var scores []float32
		var distances, norms []float64
		for unit, prototype := range points[1:] {
			distances, norms = append(distances, exact.Distance(row, prototype)), append(norms, exact.Distance(prototype, origin))
			scores = append(scores, bound.Bias(norms[unit]))
			for j := range row {
				scores[unit] -= 2 * row[j] * prototype[j]
			}
		}
		winner, rowNorm := slices.Index(distances, slices.Min(distances)), exact.Distance(row, origin)
		if threshold := bound.Threshold(slices.Min(scores), rowNorm, slices.Max(norms)); !bound.Holds(rowNorm, slices.Max(norms)) || !(scores[winner] <= threshold) {
			t.Fatalf("the winner scores %v, above the threshold of %v", scores[winner], threshold)
		}
	})
	if exact.NewBound(3).Holds(1e38, 1) {
		t.Error("the bound holds for a row whose scores overflow")
	}
}

func TestAWeightedMeanIsRoundedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sum, weights exact.Sum
		want := new(big.Rat)
		for _, value := range rapid.SliceOfN(rapid.Float64Range(-1e100, 1e100), 1, 8).Draw(t, "values") {
			sum.Add(value)
			want.Add(want, new(big.Rat).SetFloat64(value))
		}
		weight := rapid.Float64Range(1e-100, 1e100).Draw(t, "weight")
		weights.Add(weight)
		mean, _ := want.Quo(want, new(big.Rat).SetFloat64(weight)).Float64()
		if got := sum.Over(&weights); !(math.Abs(got-mean) <= math.SmallestNonzeroFloat64) {
			t.Fatalf("got %v, want %v", got, mean)
		}
	})
}

func TestTheLeastBitOfASumBreaksATie(t *testing.T) {
	// 2^53 + 1 lies halfway between two floats.
	for nudge, want := range map[float64]float64{0: 1 << 53, 0x1p-20: 1<<53 + 2, 0x1p-80: 1<<53 + 2, 0x1p-1074: 1<<53 + 2, -0x1p-1074: 1 << 53} {
		var sum exact.Sum
		for _, value := range []float64{1 << 53, 1, nudge} {
			sum.Add(value)
		}
		if got := sum.Total(); got != want {
			t.Errorf("with %g more, got %.0f, want %.0f", nudge, got, want)
		}
	}
}
