package stm_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// visitingOrder returns the rows as online training takes them, over all epochs.
func visitingOrder(t *testing.T, data *dataset.Dataset, epochs int) (order []int) {
	fit(t, data, stm.Config{Kind: stm.SOM, Mode: stm.Online, Epochs: epochs, Operator: func(m stm.Match, _ []float64) { order = append(order, m.Row) }})
	return order
}

func TestAnEpochAgreesWithMiniSom(t *testing.T) {
	var peer struct {
		Sigma, Rate   float64
		Order         []int
		Rows, Start   [][]float64
		Batch, Online []float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/minisom.json")), &peer); err != nil {
		t.Fatal(err)
	}
	data := tableOf(peer.Rows)
	wantEqual(t, "the order in make_minisom.py", visitingOrder(t, data, 1), peer.Order...)
	config := stm.Config{Grid: stm.Rect(3, 4), Prototypes: tableOf(peer.Start), Epochs: 1, Sigma: constant(peer.Sigma), Preparation: unscaled}
	wantNear(t, "batch", flat(fit(t, data, config)), 1e-5, peer.Batch...)
	config.Rate = constant(peer.Rate)
	wantNear(t, "online", flat(fit(t, data, config)), 1e-5, peer.Online...)
}

// slowMap is the definitions of docs/mathematics.md in float64, with nothing shared with the engine.
type slowMap struct {
	stm.Config
	prototypes [][]float64
}

// apart is the squared distance between two points, trying every copy of a torus.
func (s slowMap) apart(a, b stm.Point) float64 {
	drawn := func(p stm.Point, down, right, deep float64) []float64 {
		p = append(slices.Clone(p), 0)
		y := p[0] + down*float64(s.Grid.Rows)
		x := p[1] + right*float64(s.Grid.Columns)
		z := p[2] + deep*float64(s.Grid.Layers)
		if s.Grid.Hex {
			return []float64{y * math.Sqrt(3) / 2, x + math.Mod(p[0], 2)/2, z}
		}
		return []float64{y, x, z}
	}
	least := squaredGap(drawn(a, 0, 0, 0), drawn(b, 0, 0, 0))
	for way := 0; way < 27 && s.Grid.Torus; way++ {
		least = min(least, squaredGap(drawn(a, 0, 0, 0), drawn(b, float64(way/9-1), float64(way/3%3-1), float64(way%3-1))))
	}
	return least
}

// beyondNearest is how much farther, squared, a unit is from a label's anchor than from its nearest.
func (s slowMap) beyondNearest(unit int, label string) (most float64) {
	for _, other := range s.Anchors {
		most = max(most, s.apart(s.Grid.Point(unit), s.Anchors[label])-s.apart(s.Grid.Point(unit), other))
	}
	return most
}

func (s slowMap) weights(row []float64, label string, sigma, unlabelled float64) []float64 {
	winner, least := 0, math.Inf(1)
	for unit, prototype := range s.prototypes {
		// A bubble can leave twin prototypes, which rounding must not tell apart.
		if d := squaredGap(row, prototype); d < least-1e-9 && (!s.WinnerInClass || label == "" || s.beyondNearest(unit, label) == 0) {
			winner, least = unit, d
		}
	}
	h := make([]float64, len(s.prototypes))
	h[winner] = 1
	if s.Kind == stm.KMeans {
		return h
	}
	for unit := range h {
		if squared := s.apart(s.Grid.Point(unit), s.Grid.Point(winner)); s.Kernel != stm.Bubble {
			h[unit] = math.Exp(-squared / (2 * sigma * sigma))
		} else if squared <= sigma*sigma {
			h[unit] = 1
		}
		if s.Kind == stm.STM && label == "" {
			h[unit] *= unlabelled
		} else if s.Kind == stm.STM {
			h[unit] *= math.Exp(-s.beyondNearest(unit, label) / (2 * s.AnchorSigma * s.AnchorSigma))
		}
	}
	return h
}

// step is the batch step or, with a rate, the online one.
func (s slowMap) step(data *dataset.Dataset, batch []int, sigma, unlabelled float64) {
	var h [][]float64
	for _, i := range batch {
		h = append(h, s.weights(data.Row(nil, i), data.Label(i), sigma, unlabelled))
	}
	for unit, prototype := range s.prototypes {
		for j, value := range prototype {
			pull, total := 0.0, 0.0
			for at, i := range batch {
				pull, total = pull+h[at][unit]*(data.Row(nil, i)[j]-value), total+h[at][unit]
			}
			if s.Rate != nil {
				prototype[j] += s.Rate.Start * pull / max(1, s.Rate.Start*total)
			} else if total > 0 {
				prototype[j] += pull / total
			}
		}
	}
}

func TestTrainingAgreesWithTheDefinitions(t *testing.T) {
	rows, labels := blobs(40, 3, 3)
	clear(labels[12:])
	data, anchors := tableOf(rows, labels...), map[string]stm.Point{"a": {0, 0.3}, "b": {1, 2.1}, "c": {3, 0.8}}
	configs := []stm.Config{
		{Kind: stm.KMeans, Units: 5},
		{Kind: stm.SOM, Grid: stm.Rect(1, 7)},
		{Kind: stm.SOM, Grid: stm.Grid{Rows: 2, Columns: 3, Layers: 4}},
		{Kind: stm.SOM, Grid: stm.Grid{Rows: 3, Columns: 2, Layers: 4, Torus: true}, Kernel: stm.Bubble},
	}
	for options := range 16 {
		grid := stm.Grid{Rows: 4, Columns: 5, Hex: options&1 > 0, Torus: options&2 > 0}
		kernel := []stm.Kernel{stm.Gaussian, stm.Bubble}[options>>2&1]
		configs = append(configs, stm.Config{Kind: stm.STM, Grid: grid, Kernel: kernel, Anchors: anchors, AnchorSigma: 1.5, WinnerInClass: options&8 > 0})
	}
	order := visitingOrder(t, data, 3)
	for index, config := range configs {
		for _, batchSize := range []int{0, 1, 16} {
			t.Run(fmt.Sprintf("%d in batches of %d", index, batchSize), func(t *testing.T) {
				config := config
				radii := []float64{2.7, 1.8, 1.2}
				start := rowsOf(data)[:max(config.Units, config.Grid.Units())]
				config.Prototypes = tableOf(start)
				config.Epochs = 3
				config.Preparation = unscaled
				config.BatchSize = batchSize
				size := data.Len()
				if batchSize > 0 {
					config.Rate = constant(0.3)
					radii = []float64{1.2, 1.2, 1.2}
					size = batchSize
				}
				if config.Kind != stm.KMeans {
					config.Sigma = &stm.Schedule{Start: radii[0], End: radii[2]}
				}
				slow := slowMap{config, start}
				for epoch, sigma := range radii {
					for batch := range slices.Chunk(order[epoch*data.Len():][:data.Len()], size) {
						slow.step(data, batch, sigma, 12.0/28)
					}
				}
				wantNear(t, "prototypes", flat(fit(t, data, config)), 1e-5, slices.Concat(slow.prototypes...)...)
			})
		}
	}
}

func TestLVQ1AttractsOrRepelsTheWinner(t *testing.T) {
	config := stm.Config{Kind: stm.LVQ, Rule: stm.LVQ1, Prototypes: tableOf([][]float64{{0}, {10}}, "A", "B"), Epochs: 1, Rate: constant(0.25), Preparation: unscaled}
	// Unit 0 is pulled by 1 and pushed by 4; unit 1 is pulled by 8; the unlabelled row moves nothing.
	model := fit(t, tableOf([][]float64{{1}, {4}, {8}, {9}}, "A", "B", "B", ""), config)
	wantEqual(t, "prototypes", flat(model), 0.25*(1-4), 10+0.25*(8-10))
}

func TestGLVQMovesTheNearestRightAndWrongUnits(t *testing.T) {
	config := stm.Config{Kind: stm.LVQ, Prototypes: tableOf([][]float64{{0}, {10}}, "A", "B"), Epochs: 1, Rate: constant(0.5), Preparation: unscaled}
	// The row at 5 has a margin of 0, so each weight is a half; the row at 10 is far from the border.
	wantNear(t, "prototypes", flat(fit(t, tableOf([][]float64{{5}, {10}}, "A", "B"), config)), 1e-6, 1.25, 11.25)
}
