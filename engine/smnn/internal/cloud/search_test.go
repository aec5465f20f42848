package cloud_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/seeded"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestMain(m *testing.M) { seeded.Run(m) }

// shapes turn a normal number into a value of point i.
var shapes = map[string]func(i int, normal float64) float64{
	"plain":     func(_ int, normal float64) float64 { return normal },
	"ties":      func(_ int, normal float64) float64 { return math.Round(normal) },
	"near ties": func(_ int, normal float64) float64 { return math.Round(normal) + 1e-9*normal },
	"offset":    func(_ int, normal float64) float64 { return 1e9 + normal },
	"clumps":    func(i int, normal float64) float64 { return float64(i%3) + 1e-5*normal },
	"outliers": func(i int, normal float64) float64 {
		if i%97 == 5 {
			return 1e25 * normal
		}
		return normal
	},
}

// searchSlowly takes the power of every point, as backend.Query defines it.
func searchSlowly(c *cloud.Cloud, q *backend.Query) (all []backend.Neighbour) {
	for i, power := range c.Lifts {
		for j, value := range c.Points.At(i) {
			y := value - q.From[j]
			power += float64(y * (y - 2*q.Offset[j]))
		}
		if power <= q.Level && int32(i) != q.Skip {
			all = append(all, backend.Neighbour{Point: int32(i), Power: power})
		}
	}
	slices.SortStableFunc(all, func(a, b backend.Neighbour) int { return cmp.Compare(a.Power, b.Power) })
	return all[:min(len(all), q.Most)]
}

func TestTheTreeAndTheSheetsFindTheFloat64Answer(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			// The first size takes the tree, and the others one sheet or several.
			size := rapid.SampledFrom([][2]int{{1300, 1}, {3, 2}, {500, 2}, {450, 7}, {650, 26}}).Draw(t, "points and width")
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			points, keys := vector.NewRows(size[0], size[1]), make([]uint64, size[0])
			for i := range keys {
				keys[i] = random.Uint64()
				for j := range points.Width {
					points.At(i)[j] = shape(i, random.NormFloat64())
				}
			}
			kernels := simd.Available()[random.IntN(len(simd.Available()))]
			c := cloud.New(points, keys, 1e-7, kernels)
			var queries []*backend.Query
			for range 10 {
				queries = append(queries, drawQuery(c, random))
			}
			c.Index.NewSearcher().Search(queries)
			for _, q := range queries {
				if want := searchSlowly(c, q); !slices.Equal(q.Found, want) {
					t.Fatalf("%s: got %v, want %v", kernels.Name, q.Found, want)
				}
			}
		}))
	}
}

// drawQuery starts from a point, and looks there, nearby or far beyond the cloud.
// Half of its levels fall exactly on a point.
func drawQuery(c *cloud.Cloud, random *rand.Rand) *backend.Query {
	from, other := random.IntN(c.Points.Len()), random.IntN(c.Points.Len())
	q := &backend.Query{From: c.Points.At(from), Offset: make([]float64, c.Points.Width), Level: math.Inf(1), Most: 1 + random.IntN(30), Skip: -1}
	vector.Subtract(q.Offset, c.Points.At(other), q.From)
	vector.Scale(q.Offset, []float64{0, 0.5, 3, 1e7}[random.IntN(4)])
	if random.IntN(2) == 0 {
		q.Skip = int32(from)
	}
	if nearest := searchSlowly(c, q); random.IntN(2) == 0 {
		q.Level = nearest[len(nearest)/2].Power
	}
	return q
}
