package figure_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

var unscaled = dataset.Preparation{Scale: dataset.ScaleNone}

// lonerValues are those of the one row that lies far from the rest.
var lonerValues = []float64{7654.25, -4321.75}

// plantedRows is two files of two crowds and a loner. Each text of a single row holds "secret".
func plantedRows(t *testing.T) *dataset.Dataset {
	folder := filepath.Join(t.TempDir(), "secret-folder")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for file := range 2 {
		text := "name,x,y,street,town,note,class\n"
		for i := range 30 {
			text += fmt.Sprintf("secret-id-%d-%d,%g,%g,secret-street-%[1]d-%[2]d,town-%[1]d,secret-note-%[2]d,crowd-%[1]d\n",
				file, i, 50+100*float64(file)+random.NormFloat64(), 20+random.NormFloat64())
		}
		if file == 1 {
			text += fmt.Sprintf("secret-id,%g,%g,secret-street,secret-town,secret-note,secret-class\n", lonerValues[0], lonerValues[1])
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("secret-file-%d.csv", file)), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	options := read.Options{Label: "class", ID: "name", Categorical: []string{"street", "town"}, Ignore: []string{"note"}, Keep: []string{"all"}}
	return must(must(read.NewSource([]string{filepath.Join(folder, "*.csv")}, options)).All())
}

func TestARedactedPageHoldsNothingOfASingleRow(t *testing.T) {
	data := plantedRows(t)
	models := map[string]figure.Model{}
	for name, config := range map[string]stm.Config{
		"k-means":     {Kind: stm.KMeans, Units: 3, Segments: 2},
		"SOM":         {Kind: stm.SOM, Grid: stm.Rect(2, 3), Sigma: &stm.Schedule{Start: 1, End: 0.1}, Segments: 3},
		"STM":         {Grid: stm.Grid{Rows: 4, Columns: 4, Hex: true, Torus: true}, Segments: 3},
		"LVQ":         {Kind: stm.LVQ, Units: 3},
		"cosine":      {Kind: stm.KMeans, Units: 3, Metric: stm.Cosine},
		"online":      {Kind: stm.SOM, Grid: stm.Rect(2, 2), Mode: stm.Online},
		"not trained": {Kind: stm.KMeans, Units: 3, Epochs: stm.NoEpochs},
	} {
		config.Preparation = unscaled
		models[name] = must(stm.Fit(t.Context(), data, config))
	}
	models["SMNN"] = must(smnn.Fit(t.Context(), data, smnn.Config{}))
	loner := must(data.Subset([]int{data.Len() - 1}))
	for name, model := range models {
		whole := contentsOf(t, report(t, model, figure.ReportOptions{Data: data}))
		if !strings.Contains(whole.text, "secret-id") || !whole.holds(lonerValues[0]) {
			t.Errorf("%s: the search finds nothing in a whole page", name)
		}
		for rows, data := range map[string]*dataset.Dataset{"all rows": data, "the loner": loner, "no data": nil} {
			page := contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true}))
			wantIn(t, page.text, "This report is redacted")
			if at := strings.Index(page.text, "secret"); at >= 0 {
				t.Errorf("%s, %s: the page holds %.30q", name, rows, page.text[at:])
			}
			if slices.ContainsFunc(lonerValues, page.holds) {
				t.Errorf("%s, %s: the page holds a value of the loner", name, rows)
			}
			for _, part := range []string{`"name":"row `, "image/png", `"roster":`, `"detections":`, "ROC curve", "Calibration of", `id="find"`} {
				if strings.Contains(page.text, part) {
					t.Errorf("%s, %s: the page holds %s", name, rows, part)
				}
			}
		}
	}
	page := contentsOf(t, report(t, models["k-means"], figure.ReportOptions{Data: data, Redact: true}))
	wantIn(t, page.text, "town-0", "town-1", "crowd-0", "crowd-1", "For 1 of the 3 units the rows are too few")
	wantIn(t, report(t, models["SMNN"], figure.ReportOptions{Redact: true}), "crowd-0, crowd-1")
}

// lineOfUnits is a map whose unit k wins the rows near 100·k.
func lineOfUnits(t *testing.T, rows *dataset.Dataset, config stm.Config) *stm.Model {
	start := "v\n"
	for unit := range config.Grid.Units() {
		start += fmt.Sprintln(100 * unit)
	}
	config.Kind = stm.SOM
	config.Prototypes = table(start, read.Options{})
	config.Sigma = &stm.Schedule{}
	config.Preparation = unscaled
	return must(stm.Fit(t.Context(), rows, config))
}

func column(values ...float64) *dataset.Dataset {
	return must(dataset.New(values, 1, dataset.Description{Schema: dataset.Schema{Columns: []dataset.Column{{Name: "v"}}}}))
}

func TestFiveRowsAreShownAndFourAreNot(t *testing.T) {
	rows := column(0, 1, 2, 3, 9, 100, 101, 102, 103, 109, 200, 201, 202, 209)
	model := lineOfUnits(t, rows, stm.Config{Grid: stm.Rect(1, 4), Segments: 1})
	for _, data := range []*dataset.Dataset{rows, nil} {
		page := contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true}))
		// The second unit's distance to the third would give that one away, and so would a mean of all 14 rows.
		for name, want := range map[string][]float64{"v": {3, 103}, "Rows": {5, 5}, "Distance to neighbours (U-matrix)": {100, 100}} {
			page.wantLayer(t, name, want[0], want[1], math.NaN(), math.NaN())
		}
		if group := page.Segments.Groups[0]; group.Rows != 14 || !(math.Abs(*group.Values[0]-53) < 1e-4) {
			t.Errorf("the segment has %d rows, and the mean %v", group.Rows, *group.Values[0])
		}
	}
	// The first unit has too few of these rows, and the third too few training rows. Together they are enough.
	others := column(7, 100, 100, 100, 100, 105, 200, 200, 200, 200, 208)
	page := contentsOf(t, report(t, model, figure.ReportOptions{Data: others, Redact: true}))
	page.wantLayer(t, "v", math.NaN(), 101, math.NaN(), math.NaN())
	if mean := *page.Segments.Groups[0].Values[0]; !(math.Abs(mean-1520.0/11) < 1e-4) {
		t.Errorf("the segment's mean is %v", mean)
	}
}

func TestGapsThatCameWithAnUpdateHideThePrototypes(t *testing.T) {
	model := must(stm.Fit(t.Context(), table("a,b\n1,2\n2,3\n3,4\n4,5\n5,6\n", read.Options{}), stm.Config{Kind: stm.KMeans, Units: 1}))
	// Once the earlier rows are forgotten, the prototype's b is one row's.
	later := table("a,b\n1,\n2,\n3,\n4,\n5,77\n", read.Options{Like: new(model.Schema())})
	updated := must(model.Update(t.Context(), later, stm.UpdateOptions{Forget: 1}))
	wantIn(t, contentsOf(t, report(t, updated, figure.ReportOptions{Redact: true})).text, "Because some values were missing")
}

func TestAHeavyRowIsNotTakenForMany(t *testing.T) {
	for _, heavy := range []float64{50, 50.5} {
		rows := must(column(0, 1, 2, 3, 9, 107).WithRowWeights([]float64{1, 1, 1, 1, 1, heavy}))
		model := lineOfUnits(t, rows, stm.Config{Grid: stm.Rect(1, 2)})
		contentsOf(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true})).wantLayer(t, "v", 3, math.NaN())
		bare := report(t, model, figure.ReportOptions{Redact: true})
		wantIn(t, contentsOf(t, bare).text, "Because the rows had weights")
	}
}

func TestAMapOfCrowdedUnitsKeepsItsDistances(t *testing.T) {
	iris := must(demodata.Iris())
	for _, metric := range []stm.Metric{stm.Euclidean, stm.Cosine, stm.Manhattan} {
		model := must(stm.Fit(t.Context(), iris, stm.Config{Kind: stm.SOM, Grid: stm.Rect(1, 3), Metric: metric}))
		page := contentsOf(t, report(t, model, figure.ReportOptions{Redact: true}))
		page.wantLayer(t, "Distance to neighbours (U-matrix)", must(model.UMatrix())...)
	}
}

func TestAColumnThatOneRowFillsIsBlank(t *testing.T) {
	rows := table("v,rare\n1,\n2,\n3,8765.5\n4,\n5,\n6,\n", read.Options{Missing: dataset.MissingMean})
	model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.KMeans, Units: 1, Segments: 1}))
	page := contentsOf(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true}))
	bare := contentsOf(t, report(t, model, figure.ReportOptions{Redact: true}))
	if page.holds(8765.5) || bare.holds(8765.5) {
		t.Error("a page holds the column's only value")
	}
	page.wantLayer(t, "v", 3.5)
	wantIn(t, bare.text, "Because some values were missing")
}

// The prototype of the unit at an anchor is the only row of that class, though it wins many of another.
func TestAClassOfOneRowIsNotShownByTheUnitThatItPulls(t *testing.T) {
	text := "v,class\n1004.25,rare\n"
	for i := range 40 {
		text += fmt.Sprintf("%d,common\n", 1000+i*i)
	}
	model := must(stm.Fit(t.Context(), table(text, read.Options{Label: "class"}), stm.Config{
		Grid: stm.Rect(1, 2), Anchors: map[string]stm.Point{"rare": {0, 0}, "common": {0, 1}},
	}))
	if !(math.Abs(model.Prototypes()[0][0]-1004.25) < 0.01) || model.Units()[0].Hits < 5 {
		t.Fatalf("the map is not the one meant: %v, %v", model.Prototypes(), model.Units())
	}
	page := contentsOf(t, report(t, model, figure.ReportOptions{Redact: true}))
	page.wantLayer(t, "v", math.NaN(), model.Prototypes()[1][0])
}

func TestALabelThatOneRowLendsToItsUnitIsNotNamed(t *testing.T) {
	labelled := "v,class\n0,secret\n1,\n2,\n3,\n4,\n5,\n100,high\n101,high\n102,high\n103,high\n104,high\n"
	rows := table(labelled, read.Options{Label: "class"})
	model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.KMeans}))
	page := contentsOf(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true}))
	bare := contentsOf(t, report(t, model, figure.ReportOptions{Redact: true}))
	wantIn(t, page.text, "five rows are: high.")
	if strings.Contains(page.text+bare.text, "secret") {
		t.Error("a page names the class of one row")
	}
}

func TestAUnitsLabelNeedsFiveOfItsOwnRows(t *testing.T) {
	text := "v,class\n" + strings.Repeat("1,a\n2,a\n", 3) + "101,a\n102,b\n103,c\n104,d\n105,e\n"
	rows := table(text, read.Options{Label: "class"})
	model := lineOfUnits(t, rows, stm.Config{Grid: stm.Rect(1, 2)})
	for _, data := range []*dataset.Dataset{rows, nil} {
		contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true})).wantLayer(t, "class", 0, math.NaN())
	}
}

func TestARedactedPageHoldsNoImageOfOneRow(t *testing.T) {
	var pixels []float64
	var labels []string
	for i := range 12 {
		pixels = append(pixels, float64(i), 10, 20, float64(30+i%2))
		labels = append(labels, fmt.Sprint(i%2))
	}
	loner := []float64{247, 201, 233, 189}
	data := must(dataset.New(append(pixels, loner...), 4, dataset.Description{Labels: append(labels, "0"), Schema: dataset.Schema{ImageShape: []int{2, 2}}}))
	kMeans := must(stm.Fit(t.Context(), data, stm.Config{Kind: stm.KMeans, Units: 2, Segments: 2}))
	for _, model := range []figure.Model{kMeans, must(smnn.Fit(t.Context(), data, smnn.Config{}))} {
		for _, data := range []*dataset.Dataset{data, nil} {
			if !contentsOf(t, report(t, model, figure.ReportOptions{Data: data})).holds(247) {
				t.Errorf("%T: the search does not find the brightest pixel in a whole page", model)
			}
			page := contentsOf(t, report(t, model, figure.ReportOptions{Data: data, Redact: true}))
			images := strings.Count(page.text, `"shades":`)
			if slices.ContainsFunc(loner, page.holds) || images > 1 || (images == 1) != (model == kMeans) {
				t.Errorf("%T: the page holds the loner's pixels, or %d images beside the crowd's mean", model, images)
			}
		}
	}
}

func TestARedactedConfusionHidesSmallCounts(t *testing.T) {
	rows := table("v,class\n"+strings.Repeat("0,low\n", 17)+strings.Repeat("9,high\n", 13)+strings.Repeat("9,low\n", 3), read.Options{Label: "class"})
	model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.KMeans}))
	page := contentsOf(t, report(t, model, figure.ReportOptions{Data: rows, Redact: true}))
	wantIn(t, page.text, ">17</text>", ">13</text>", "><5</text>")
	if strings.Contains(page.text, ">3</text>") {
		t.Error("the picture counts three rows")
	}
}

func TestNoUnitOfARedactedPageIsARow(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		var rows [][]float64
		var labels []string
		for class, size := range rapid.SliceOfN(rapid.IntRange(1, 20), 2, 4).Draw(r, "sizes") {
			for range size {
				rows = append(rows, []float64{random.NormFloat64() + float64(class), random.NormFloat64(), random.NormFloat64()})
				labels = append(labels, fmt.Sprint(class))
			}
		}
		config := stm.Config{
			Kind:   rapid.SampledFrom([]stm.Kind{stm.KMeans, stm.SOM, stm.STM, stm.LVQ}).Draw(r, "kind"),
			Epochs: rapid.SampledFrom([]int{stm.NoEpochs, 1, 5, 20}).Draw(r, "epochs"), Start: stm.StartRandom,
		}
		if config.Kind == stm.SOM || config.Kind == stm.STM {
			config.Grid = stm.Rect(2, rapid.IntRange(2, 4).Draw(r, "columns"))
		}
		data := must(dataset.New(slices.Concat(rows...), 3, dataset.Description{Labels: labels}))
		model := must(stm.Fit(t.Context(), data, config))
		options := figure.ReportOptions{Redact: true}
		if rapid.Bool().Draw(r, "with data") {
			options.Data = data
		}
		for unit, shown := range contentsOf(t, report(t, model, options)).rows {
			if math.IsNaN(shown[0]) {
				continue
			}
			if model.Units()[unit].Hits < 5 || slices.ContainsFunc(rows, func(row []float64) bool { return !(floats.Distance(row, shown, 2) > 1e-3) }) {
				r.Fatalf("unit %d, with %d hits, shows %v", unit, model.Units()[unit].Hits, shown)
			}
		}
	})
}
