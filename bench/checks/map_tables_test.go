//go:build release

package checks

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

func mapTable(t *testing.T, name string) *dataset.Dataset {
	t.Helper()
	data, err := read.File(publicFile(t, "tables/"+name), read.Options{Label: "class"})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMapKMeansEndsWhereScikitLearnDoes(t *testing.T) {
	// From testdata/letter_inertia.py, with scikit-learn 1.9.1.
	const want = 122197.76270665778
	data, first := mapTable(t, "letter.csv"), make([]int, 26)
	for i := range first {
		first[i] = i
	}
	start, err := data.Subset(first)
	if err != nil {
		t.Fatal(err)
	}
	model, scores := mapScores(t, data, data, stm.Config{Kind: stm.KMeans, Prototypes: start, Tolerance: stm.NoTolerance})
	if !model.History().Converged {
		t.Error("winners were still changing")
	}
	mapWithin(t, "relative gap in inertia", 0, math.Abs(scores.Inertia/want-1), 1e-4)
}

// Shuttle's classes run from 10 rows to 45,586.
func TestMapKeepsARegionForEachOfShuttlesClasses(t *testing.T) {
	data := mapTable(t, "shuttle.csv.gz")
	model, _ := mapScores(t, data, data, stm.Config{Grid: stm.Rect(10, 10)})
	anchors, held := model.Settings().Anchors, map[string]float64{}
	for _, unit := range model.Units() {
		apart := func(anchor stm.Point) float64 { return math.Hypot(anchor[0]-unit.Point[0], anchor[1]-unit.Point[1]) }
		atHome := unit.Hits > 0
		for _, anchor := range anchors {
			atHome = atHome && apart(anchors[unit.Label]) <= apart(anchor)
		}
		if atHome {
			held[unit.Label]++
		}
	}
	for _, class := range data.Classes() {
		mapWithin(t, "units in its region that class "+class+" wins by majority", 1, held[class], 100)
	}
}

func mapSurfaceHeight(x, y float64) float64 { return math.Sin(1.5*x) * math.Cos(y) }

// mapSurface returns noisy points of a wavy sheet, anchored by where they truly lie on it.
func mapSurface(t *testing.T, rows int) *dataset.Dataset {
	t.Helper()
	random, values := rand.New(rand.NewPCG(1, 2)), []float64(nil)
	anchors := []dataset.NumberColumn{{Name: "u"}, {Name: "v"}}
	for range rows {
		u, v := 4*random.Float64(), 4*random.Float64()
		anchors[0].Values, anchors[1].Values = append(anchors[0].Values, u), append(anchors[1].Values, v)
		for _, value := range []float64{u, v, mapSurfaceHeight(u, v)} {
			values = append(values, value+0.1*random.NormFloat64())
		}
	}
	data, err := dataset.New(values, 3, dataset.Description{AnchorValues: anchors})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// mapOffSurface is the mean distance of points from the sheet, by a fine search round each.
func mapOffSurface(points [][]float64) (mean float64) {
	for _, p := range points {
		least := math.Inf(1)
		for cell := range 101 * 101 {
			du, dv := float64(cell/101-50)/200, float64(cell%101-50)/200
			least = min(least, math.Hypot(math.Hypot(du, dv), mapSurfaceHeight(p[0]+du, p[1]+dv)-p[2]))
		}
		mean += least / float64(len(points))
	}
	return mean
}

func TestMapOfASurfaceFollowsItsRowsAnchors(t *testing.T) {
	train, test, err := mapSurface(t, 5000).Split(0.2, 0)
	if err != nil {
		t.Fatal(err)
	}
	model, scores := mapScores(t, train, test, stm.Config{Grid: stm.Rect(12, 12)})
	mapWithin(t, "units from a held-out row's winner to its anchor", 0, *scores.AnchorDistance, 1)
	var rows [][]float64
	for i := range test.Len() {
		rows = append(rows, test.Row(nil, i))
	}
	mapWithin(t, "prototypes' distance from the surface, against the rows'", 0, mapOffSurface(model.Prototypes()), mapOffSurface(rows))
}
