//go:build release

package checks

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// pairAgreement is the adjusted Rand index, counted over every pair of rows.
func pairAgreement(a, b []stm.Prediction) float64 {
	var both, inA, inB, pairs float64
	for i := range a {
		for j := range i {
			togetherInA, togetherInB := a[i].Segment == a[j].Segment, b[i].Segment == b[j].Segment
			pairs++
			if togetherInA {
				inA++
			}
			if togetherInB {
				inB++
			}
			if togetherInA && togetherInB {
				both++
			}
		}
	}
	byChance := inA * inB / pairs
	return (both - byChance) / ((inA+inB)/2 - byChance)
}

func TestSegmentsOfCustomersSurviveRefits(t *testing.T) {
	data := orFatal(read.File(publicFile(t, "files/marketing_campaign.csv"), read.Options{}))(t)
	preparation := dataset.Preparation{Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"Mnt*"}}}}
	agreement := func(config stm.Config) (mean float64) {
		var refits [][]stm.Prediction
		config.Preparation = preparation
		for seed := range uint64(5) {
			config.Seed = seed
			most, _, err := data.Split(0.05, seed)
			model := orFatal(stm.Fit(t.Context(), orFatal(most, err)(t), config))(t)
			segments := orFatal(model.Predict(t.Context(), data, nil))(t)
			for _, earlier := range refits {
				mean += pairAgreement(earlier, segments) / 10
			}
			refits = append(refits, segments)
		}
		return mean
	}
	for _, count := range []int{3, 4, 5} {
		mapWithin(t, fmt.Sprintf("agreement of five refits of a SOM with %d segments", count), 0.8, agreement(stm.Config{Segments: count}), 1)
		mapWithin(t, "of k-means", 0.9, agreement(stm.Config{Kind: stm.KMeans, Units: count, Segments: count, Restarts: 10}), 1)
	}
}

func TestSegmentsKeepARareGroupApart(t *testing.T) {
	for _, linkage := range []stm.Linkage{"", stm.LinkAverage, stm.LinkWard} {
		data, model := readAndFit(t, publicFile(t, "hard/rare-group.csv"), read.Options{}, stm.Config{Segments: 3, Linkage: linkage})
		var rows []int
		for _, group := range orFatal(model.Profile(t.Context(), data, stm.ProfileOptions{BySegment: true}))(t).Groups {
			rows = append(rows, group.Rows)
		}
		if !slices.Equal(rows, []int{500, 500, 10}) {
			t.Errorf("linkage %q: the segments have %v rows", linkage, rows)
		}
	}
}

// wantChosen takes 0 for no clear groups.
func wantChosen(t *testing.T, name string, data *dataset.Dataset, count int) {
	t.Helper()
	for _, config := range []stm.Config{{Kind: stm.SOM, Segments: stm.Auto}, {Kind: stm.KMeans, Units: stm.Auto}} {
		var found stm.Assessment
		config.Assessed = func(a stm.Assessment) { found = a }
		orFatal(stm.Fit(t.Context(), data, config))(t)
		t.Logf("%s, %s: %s", name, config.Kind, found.Verdict())
		if found.Candidates == nil || found.Clear != (count > 0) || count > 0 && found.Count != count {
			t.Errorf("want %d clear groups", count)
		}
	}
}

func TestSegmentsAreCountedInHepta(t *testing.T) {
	wantChosen(t, "Hepta", orFatal(read.File(publicFile(t, "formats/Hepta.lrn"), read.Options{}))(t), 7)
}

// partedBlobs has 80 rows of deviation 1 round each of some random centres, which are 7 or more apart.
func partedBlobs(random *rand.Rand, count, width int) (values []float64) {
	var centres [][]float64
	for len(centres) < count {
		centre := make([]float64, width)
		for j := range centre {
			centre[j] = 30 * random.Float64()
		}
		if !slices.ContainsFunc(centres, func(other []float64) bool { return floats.Distance(centre, other, 2) < 7 }) {
			centres = append(centres, centre)
		}
	}
	for _, coordinate := range slices.Repeat(slices.Concat(centres...), 80) {
		values = append(values, coordinate+random.NormFloat64())
	}
	return values
}

func TestSegmentsAreCountedInBlobsAndNotInNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{2, 6} {
		for count := 3; count <= 8; count++ {
			data := orFatal(dataset.New(partedBlobs(random, count, width), width, dataset.Description{}))(t)
			wantChosen(t, fmt.Sprintf("%d blobs of %d columns", count, width), data, count)
		}
		wantChosen(t, fmt.Sprintf("noise of %d columns", width), mapUniformRows(t, 600, width), 0)
	}
}

// The expected scores are those of scikit-learn 1.9.1, from testdata/segment_scores.py.
func TestSegmentScoresAreScikitLearns(t *testing.T) {
	data := mapTable(t, "banknote.csv")
	first := mapRowsWhere(t, data, func(i int) bool { return i < 12 })
	var names []string
	for unit := range first.Len() {
		names = append(names, strconv.Itoa(unit%5))
	}
	for metric, want := range map[stm.Metric][2]float64{
		stm.Euclidean: {0.11976259999211454, 0.04074423110709122},
		stm.Cosine:    {0.15152267145115036, 0.12309886198699774},
		stm.Manhattan: {0.08457491248063874, 0.02485369068454073},
	} {
		config := stm.Config{Kind: stm.KMeans, Prototypes: first, Epochs: stm.NoEpochs, Metric: metric, Preparation: dataset.Preparation{Scale: dataset.ScaleNone}}
		model := orFatal(orFatal(stm.Fit(t.Context(), data, config))(t).WithSegments(names))(t)
		scores, _, err := model.Monitor(t.Context(), data.Large().Parts(), nil, nil)
		mapWithin(t, string(metric)+" silhouette's error", 0, math.Abs(*orFatal(scores, err)(t).Silhouette-want[0]), 1e-7)
		mapWithin(t, string(metric)+" agreement's error", 0, math.Abs(*scores.SegmentAgreement-want[1]), 1e-12)
	}
}

func BenchmarkSegmentsOfA200x200Map(b *testing.B) {
	data := mapUniformRows(b, 100_000, 20)
	model, err := stm.Fit(b.Context(), data, stm.Config{Grid: stm.Rect(200, 200), Epochs: 3})
	if err != nil {
		b.Fatal(err)
	}
	for _, options := range []stm.SegmentOptions{{Linkage: stm.LinkKMeans}, {Linkage: stm.LinkAverage}, {Linkage: stm.LinkWard}, {Connected: true}} {
		b.Run(cmp.Or(string(options.Linkage), "connected"), func(b *testing.B) {
			for b.Loop() {
				segmented, err := model.SegmentBy(b.Context(), 8, options)
				if err != nil || len(segmented.Segments()) != 8 {
					b.Fatal(err)
				}
			}
		})
	}
}
