package stm_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

func monitored(t *testing.T, model *stm.Model, data *dataset.Dataset) stm.Scores {
	t.Helper()
	scores, _, err := model.Monitor(t.Context(), data.Large().Parts(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestSilhouetteAndAgreementByHand(t *testing.T) {
	model := must(mapWith(t, stm.Rect(1, 4), column(0, 2, 10, 30)).WithSegments([]string{"low", "low", "high", "far"}))
	scores := monitored(t, model, tableOf([][]float64{{0}, {2}, {9}, {13}, {30}}, "a", "a", "a", "b", ""))
	// The row that is alone counts as 0.
	wantNear(t, "silhouette", []float64{*scores.Silhouette}, 1e-12, (9.0/11+7.0/9+4.0/8+8.0/12)/5)
	// Of the six pairs of labelled rows, two share a segment, three a label, and one both.
	wantNear(t, "agreement", []float64{*scores.SegmentAgreement}, 1e-12, (1-2*3.0/6)/(2.5-2*3.0/6))
	scores = monitored(t, model, tableOf([][]float64{{0}, {1}, {2}, {9}, {13}}, "a", "a", "b", "b", "b"))
	wantNear(t, "agreement", []float64{*scores.SegmentAgreement}, 1e-12, (2-4*4.0/10)/(4-4*4.0/10))
	if scores := monitored(t, model, column(0, 1)); scores.Silhouette != nil || scores.SegmentAgreement != nil {
		t.Errorf("one segment of unlabelled rows has the scores %+v", scores)
	}
}

func TestASilhouetteSkipsTheGapsOfBothRows(t *testing.T) {
	withGaps := func(rows ...float64) *dataset.Dataset {
		return must(dataset.New(rows, 2, dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingKeep}}))
	}
	nan := math.NaN()
	model := fit(t, withGaps(0, 0, 0, nan, 10, 10), stm.Config{Kind: stm.KMeans, Units: 2, Preparation: unscaled})
	// Over one column of two, a distance is √2 times the difference. The second and fourth rows have no column in common.
	scores := monitored(t, model, withGaps(0, 0, 1, nan, 10, 10, nan, 8))
	wantNear(t, "silhouette", []float64{*scores.Silhouette}, 1e-6, (8.0/9+8.0/9+7.5/9.5+6.0/8)/4)
}

func TestSegmentScoresCountWholeWeightsAsRepeatedRowsInAnyParts(t *testing.T) {
	model := fit(t, blobTable(60, 2), stm.Config{Kind: stm.SOM, Grid: stm.Rect(3, 3), Segments: 3})
	rapid.Check(t, func(r *rapid.T) {
		weighted, repeated := weightedAndRepeated(r, 20)
		inParts := func(yield func(*dataset.Dataset, error) bool) {
			weighted.Blocks(7)(func(part *dataset.Dataset) bool { return yield(part, nil) })
		}
		got, _, err := model.Monitor(t.Context(), inParts, nil, nil)
		want := monitored(t, model, repeated)
		if err != nil || (got.Silhouette == nil) != (want.Silhouette == nil) {
			r.Fatal(got, want, err)
		}
		wantNear(r, "agreement", []float64{*got.SegmentAgreement}, 1e-9, *want.SegmentAgreement)
		if want.Silhouette != nil {
			wantNear(r, "silhouette", []float64{*got.Silhouette}, 1e-9, *want.Silhouette)
		}
	})
}

// assessed fits a model, and returns what it was told of its groups.
func assessed(t *testing.T, data *dataset.Dataset, config stm.Config) (model *stm.Model, found stm.Assessment) {
	t.Helper()
	config.Assessed = func(a stm.Assessment) { found = a }
	model = fit(t, data, config)
	return model, found
}

var autoConfigs = []stm.Config{
	{Kind: stm.KMeans, Units: stm.Auto, Restarts: 3, Refits: 3},
	{Kind: stm.SOM, Segments: stm.Auto, Linkage: stm.LinkWard, Refits: 3},
}

// The best silhouette is that of two groups, since three of the four lie together.
func TestAutoFindsPartedGroupsThoughSomeAreNearerThanOthers(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0}, {8, 0}, {0, 8}, {60, 60}}, 40)
	for _, config := range autoConfigs {
		model, found := assessed(t, tableOf(rows), config)
		settings := model.Settings()
		if found.Count != 4 || !found.Clear || *found.Stability < 0.95 || *found.Silhouette > *found.Candidates[0].Silhouette {
			t.Errorf("%s: %s", config.Kind, must(json.Marshal(found)))
		}
		wantEqual(t, "groups", []bool{settings.Units == 4 || settings.Segments == 4}, true)
		wantNear(t, "eval's silhouette", []float64{*monitored(t, model, tableOf(rows)).Silhouette}, 1e-9, *found.Silhouette)
		// The callback changes nothing.
		wantEqual(t, "checksum", []string{fit(t, tableOf(rows), config).Checksum()}, model.Checksum())
	}
}

func TestAutoSaysWhenThereAreNoGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// The halves of a line are stable, and have a silhouette above 0.6.
	for _, width := range []int{1, 2} {
		values := make([]float64, 200*width)
		for at := range values {
			values[at] = random.Float64()
		}
		for _, config := range autoConfigs {
			_, found := assessed(t, must(dataset.New(values, width, dataset.Description{})), config)
			if found.Clear || !strings.Contains(found.Verdict(), "no clear groups") {
				t.Errorf("%s, %d columns: %s", config.Kind, width, found.Verdict())
			}
		}
	}
}

func TestAStrayRowDoesNotHideClearGroups(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0}, {9, 0}, {200, -200}}, 50, 50, 1)
	_, found := assessed(t, tableOf(rows), stm.Config{Kind: stm.KMeans, Units: stm.Auto, Refits: stm.NoRefits, Preparation: unscaled})
	wantEqual(t, "verdict", []string{found.Verdict()}, "The rows fall into 2 clear groups, and 1 of a few stray rows.")
}

func TestAFewRowsFarApartAreClearGroups(t *testing.T) {
	rows := groupsAt([][]float64{{0, 0}, {40, 0}, {0, 40}}, 5)
	_, found := assessed(t, tableOf(rows), stm.Config{Kind: stm.KMeans, Units: stm.Auto, Refits: stm.NoRefits})
	wantEqual(t, "verdict", []string{found.Verdict()}, "The rows fall into 3 clear groups.")
}

func TestStabilityIsLowWhereTheCutIsArbitrary(t *testing.T) {
	// Any two of three groups on a triangle may be joined.
	rows := groupsAt([][]float64{{90, 0, 0}, {0, 90, 0}, {0, 0, 90}}, 30)
	stability := func(units int) float64 {
		model := fit(t, tableOf(rows), stm.Config{Kind: stm.KMeans, Units: units})
		return *must(model.Assess(t.Context(), tableOf(rows).Large(), stm.SegmentOptions{Refits: 12})).Stability
	}
	wantBetween(t, "two groups", 0.2, stability(2), 0.7)
	wantBetween(t, "three groups", 1, stability(3), 1)
}

func TestAssessingCountsWholeWeightsAsRepeatedRows(t *testing.T) {
	rows, _ := blobs(40, 2, 1)
	var weights []float64
	var repeated [][]float64
	for i := range rows {
		weights = append(weights, float64(i%4))
		repeated = append(repeated, slices.Repeat(rows[i:i+1], i%4)...)
	}
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(3, 3), Segments: 3}
	_, got := assessed(t, must(tableOf(rows).WithRowWeights(weights)), config)
	_, want := assessed(t, tableOf(repeated), config)
	wantNear(t, "scores", []float64{*got.Silhouette, *got.Stability}, 1e-9, *want.Silhouette, *want.Stability)
}

func TestWithoutRowsTheSilhouetteIsEstimatedAndNothingIsClaimed(t *testing.T) {
	rows := groupsAt([][]float64{{9, 0, 0, 0}, {0, 9, 0, 0}, {0, 0, 9, 0}}, 50)
	model := fit(t, tableOf(rows), stm.Config{Kind: stm.KMeans, Units: 9, Preparation: unscaled})
	segmented, found, err := model.ChooseSegments(t.Context(), nil, stm.SegmentOptions{})
	if err != nil || found.Count != 3 || !found.FromPrototypes || found.Clear || found.Stability != nil {
		t.Fatal(found, err)
	}
	wantNear(t, "silhouette", []float64{*found.Silhouette}, 0.03, *monitored(t, segmented, tableOf(rows)).Silhouette)
}

func TestRowsThatCannotRefitAMapCostOnlyTheStability(t *testing.T) {
	var notices string
	options := stm.SegmentOptions{Notice: func(text string) { notices += text }}
	model := fit(t, iris(), stm.Config{Grid: stm.Rect(4, 4), Segments: 3})
	unlabelled := must(dataset.New(slices.Concat(rowsOf(iris())...), 4, dataset.Description{}))
	found := must(model.Assess(t.Context(), unlabelled.Large(), options))
	if found.Stability != nil || found.Silhouette == nil || !strings.Contains(notices, "an STM needs labels") {
		t.Errorf("got %+v, and the notices %q", found, notices)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Assess(ended, iris().Large(), options); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}

func TestAnExplanationNamesTheColumnsThatKeepARowFromTheNextSegment(t *testing.T) {
	model := mapWith(t, stm.Rect(1, 4), tableOf([][]float64{{0, 0, 0}, {2, 2, 0}, {4, 1, 3}, {9, 9, 9}}))
	row := []float64{1, 0.75, 1}
	wantEqual(t, "rival without segments", []*stm.Rival{must(model.Explain(row)).Rival}, nil)
	model = must(model.WithSegments([]string{"a", "a", "b", "c"}))
	rivals := []*stm.Rival{must(model.Explain(row)).Rival}
	for _, e := range must(model.ExplainAll(t.Context(), tableOf([][]float64{row}), nil)) {
		rivals = append(rivals, e.Rival)
	}
	for _, rival := range rivals {
		names, numbers := []string{rival.Segment}, []float64{float64(rival.Unit), rival.Distance}
		for _, c := range rival.Columns {
			names, numbers = append(names, c.Column.Name), append(numbers, c.Rival, c.Effect)
		}
		// The squared differences from the rival are 9, 1/16 and 4, and from the winner 1, 9/16 and 1.
		wantEqual(t, "names", names, "b", "x1", "x3", "x2")
		wantNear(t, "numbers", numbers, 1e-6, 2, math.Sqrt(13.0625), 4, 8.0/11, 3, 3.0/11, 1, -0.5/11)
	}
}

func TestSegmentsAndTheirScoresAreTheSameOnRanks(t *testing.T) {
	data := blobTable(200, 2)
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(2, 2), Epochs: 2, Segments: stm.Auto, Refits: 2}
	model := fit(t, data, config)
	want := monitored(t, model, data)
	err := collectivetest.Placing{Ranks: 2}.Run(t.Context(), data, func(ctx context.Context, share *dataset.Large) error {
		shared, err := stm.FitLarge(ctx, share, config)
		if err != nil {
			return err
		}
		got, _, err := shared.Monitor(ctx, share.Parts(), share.Options().Ranks, nil)
		if err == nil && (shared.Checksum() != model.Checksum() || *got.Silhouette != *want.Silhouette || *got.SegmentAgreement != *want.SegmentAgreement) {
			t.Errorf("got %v and %v, want %v and %v, or another model", *got.Silhouette, *got.SegmentAgreement, *want.Silhouette, *want.SegmentAgreement)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheSilhouetteOfManyRowsIsEstimatedFromASample(t *testing.T) {
	values := []float64{0, 1, 3, 6, 7, 12}
	model := must(mapWith(t, stm.Rect(1, 2), column(1, 8)).WithSegments([]string{"low", "high"}))
	weighted := must(column(values...).WithRowWeights(slices.Repeat([]float64{2000}, len(values))))
	estimate := monitored(t, model, column(slices.Repeat(values, 2000)...))
	wantNear(t, "silhouette", []float64{*estimate.Silhouette}, 0.015, *monitored(t, model, weighted).Silhouette)
}
