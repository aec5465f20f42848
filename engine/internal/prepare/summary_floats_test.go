package prepare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/simd"
)

// awkwardValue gives each of eight kinds of column a different way to upset a sum or an extreme.
func awkwardValue(random *rand.Rand, kind, row int) float64 {
	switch kind % 8 {
	case 1:
		return math.Ldexp(random.NormFloat64(), random.IntN(240)-140)
	case 2:
		return float64(random.IntN(2))
	case 3:
		return float64(row)
	case 4:
		return math.Copysign(0, random.NormFloat64())
	case 5:
		if random.IntN(300) == 0 {
			return math.NaN()
		}
	case 6:
		return 1e6 + math.Exp(4*random.NormFloat64())
	case 7:
		return math.NaN()
	}
	return random.NormFloat64()
}

// The same values as float64 take the plain loop.
func TestVectorKernelsSummariseFloatsAsThePlainLoopDoes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		width := rapid.SampledFrom([]int{1, 3, 8, 13, 50, 259}).Draw(r, "width")
		rows := rapid.IntRange(1, 80_000/width).Draw(r, "rows")
		firstKind := rapid.IntRange(0, 7).Draw(r, "kind")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		narrow, wide := make([]float32, rows*width), make([]float64, rows*width)
		for at := range narrow {
			narrow[at] = float32(awkwardValue(random, firstKind+at%width, at/width))
			wide[at] = float64(narrow[at])
		}
		summarised := func(data *dataset.Dataset, err error) func(Options) string {
			if err != nil {
				r.Fatal(err)
			}
			return func(options Options) string {
				columns, err := newPipeline(data.Schema(), dataset.Preparation{}).summarise(t.Context(), data.Large(), options, nil)
				if err != nil {
					r.Fatal(err)
				}
				return fmt.Sprint(columns)
			}
		}
		description := dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingKeep}}
		want := summarised(dataset.New(wide, width, description))(Options{Threads: 1})
		ofFloats := summarised(dataset.New(narrow, width, description))
		for _, kernels := range simd.Available() {
			if got := ofFloats(Options{Threads: 2, Kernels: kernels}); got != want {
				r.Fatalf("%s: got %s, want %s", kernels.Name, got, want)
			}
		}
	})
}
