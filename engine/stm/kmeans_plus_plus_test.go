package stm

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

func TestDrawingInRoundsIsKMeansPlusPlus(t *testing.T) {
	const runs = 6000
	points := []float32{0, 3, 10, 12}
	data, err := dataset.New(points, 1, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	set, err := rows.Load(t.Context(), data.Large(), rows.Options{Preparation: dataset.Preparation{Scale: dataset.ScaleNone}, Metric: rows.Euclidean})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	table := set.InMemory()
	// The set has centred them.
	points = table.Values()
	counts := map[[3]float32]float64{}
	for run := range runs {
		drawn, err := drawInRounds(t.Context(), evenPool(table), 3, exact.NewRandom(1, "test").Fork(run))
		if err != nil {
			t.Fatal(err)
		}
		counts[[3]float32(drawn)]++
	}
	// chance is the definition: in proportion to the squared distance from the nearer of a and b.
	chance := func(x, a, b float32) float64 {
		var total float32
		for _, p := range points {
			total += min((p-a)*(p-a), (p-b)*(p-b))
		}
		return float64(min((x-a)*(x-a), (x-b)*(x-b)) / total)
	}
	for i := range 64 {
		a, b, c := points[i/16], points[i/4%4], points[i%4]
		want := runs * chance(b, a, a) * chance(c, a, b) / 4
		if got := counts[[3]float32{a, b, c}]; !(math.Abs(got-want) <= 4*math.Sqrt(want)) {
			t.Errorf("%g, %g, %g came %g times, want about %.0f", a, b, c, got, want)
		}
	}
}
