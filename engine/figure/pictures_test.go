package figure_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/gif"
	"math"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

const markup = "</script><img src=x onerror=alert(1)>"

var mapKinds = []figure.Kind{figure.Prototypes, figure.UMatrix, figure.Components, figure.Hits, figure.Classes, figure.Segments, figure.Training, figure.Confusion}

func TestMarkupStaysTextInSVG(t *testing.T) {
	text := strings.NewReplacer("setosa", markup, "sepal_width", markup, "virginica", "bell\a&λ").Replace(string(demodata.IrisCSV))
	data := table(text, read.Options{Label: "class"})
	som := must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(4, 4)}))
	network := must(smnn.Fit(t.Context(), data, smnn.Config{}))
	for _, picture := range []*figure.Picture{
		must(figure.Plot(t.Context(), som, figure.Options{Kind: figure.Classes})),
		must(figure.Plot(t.Context(), som, figure.Options{Kind: figure.Components})),
		must(figure.Plot(t.Context(), som, figure.Options{Kind: figure.Confusion, Data: data})),
		must(figure.Plot(t.Context(), som, figure.Options{Color: markup})),
		must(figure.Plot(t.Context(), network, figure.Options{})),
		must(figure.Explanation(t.Context(), som, data, 0)),
		must(figure.Explanation(t.Context(), network, data, 0)),
	} {
		wantIn(t, words(t, picture), markup)
	}
}

func TestCountsAreOfTheDataWhenThereIsSome(t *testing.T) {
	units := table("v\n0\n10\n20\n", read.Options{})
	model := must(stm.Fit(t.Context(), units, stm.Config{Grid: stm.Rect(1, 3), Prototypes: units, Epochs: stm.NoEpochs}))
	schema := model.Schema()
	rows := "v,kind,age\n" + strings.Repeat("1,cat,30\n", 17) + strings.Repeat("19,dog,50\n", 5) + "21,cat,110\n"
	data := table(rows, read.Options{Like: &schema, Label: "kind", Keep: []string{"all"}})
	plot := func(options figure.Options) string { return words(t, must(figure.Plot(t.Context(), model, options))) }
	wantIn(t, plot(figure.Options{Kind: figure.Hits}), "3 training rows")
	wantIn(t, plot(figure.Options{Kind: figure.Hits, Data: data}), "23 rows of rows.csv", "\n17\n6\n")
	wantIn(t, plot(figure.Options{Data: data}), "Classes of the 1×3 SOM", "cat\ndog\n", "no rows")
	// The two means are 30 and (5·50 + 110)/6 = 60.
	wantIn(t, plot(figure.Options{Color: "age", Data: data}), "age\n30\n", "\n60\nno rows")
}

func TestDecisionRegionsLieWhereTheirClassesDo(t *testing.T) {
	// Class a, in blue, is at low x and high y: the top left.
	data := table("x,y,class\n0,100,a\n1,100,a\n0,90,a\n10,0,b\n9,0,b\n10,10,b\n", read.Options{Label: "class"})
	picture := must(figure.Plot(t.Context(), must(smnn.Fit(t.Context(), data, smnn.Config{Method: smnn.Paper})), figure.Options{}))
	wantIn(t, words(t, picture), "Decision regions", "\n100\n", "Delaunay edge")
	image := pixels(t, picture)
	at := func(right, down float64) color.RGBA {
		return image.RGBAAt(int(right*float64(image.Rect.Dx())), int(down*float64(image.Rect.Dy())))
	}
	if first, last := at(0.2, 0.45), at(0.75, 0.55); first.B <= first.R || last.R <= last.B {
		t.Errorf("the left is %v and the right %v: want blue and orange", first, last)
	}
	if top, bottom := at(0.4, 0.2), at(0.5, 0.85); top.B <= top.R || bottom.R <= bottom.B {
		t.Errorf("the top is %v and the bottom %v: want blue and orange", top, bottom)
	}
}

func TestAnExplanationNamesEachVertexAndItsShare(t *testing.T) {
	support := table("x,y,class\n0,0,first\n4,0,second\n0,4,third\n", read.Options{Label: "class"})
	model := must(smnn.Fit(t.Context(), support, smnn.Config{Method: smnn.Paper, Epochs: smnn.NoEpochs}))
	picture := must(figure.Explanation(t.Context(), model, table("x,y\n9,9\n2.4,1\n", read.Options{}), 1))
	// The coordinates are 0.15, 0.6 and 0.25, and e^0.6 / (e^0.15 + e^0.6 + e^0.25) is 0.427.
	wantIn(t, words(t, picture), "row 1 is second", "training row 1\nsecond\nshare 60.0%\ntraining row 2\nthird\nshare 25.0%\ntraining row 0\nfirst\nshare 15.0%", "second: 42.7%")
}

func TestFramesAreTheGeneratedImages(t *testing.T) {
	model := must(stm.Fit(t.Context(), must(demodata.Digits()), stm.Config{Grid: stm.Rect(4, 4), Epochs: 2}))
	path, brightest := must(model.Settings().Grid.Path(stm.Point{0, 0}, stm.Point{3, 2.5}, 4)), 0.0
	for _, prototype := range model.Prototypes() {
		for _, value := range prototype {
			brightest = max(brightest, value)
		}
	}
	var file bytes.Buffer
	if err := figure.Animate(&file, model, path, stm.DefaultSmoothing); err != nil {
		t.Fatal(err)
	}
	frames := must(gif.DecodeAll(&file)).Image
	if len(frames) != len(path) {
		t.Fatalf("%d frames for %d points", len(frames), len(path))
	}
	for k, frame := range frames {
		for j, value := range must(model.Generate(path[k])) {
			shade, _, _, _ := frame.At(j%8*32+16, j/8*32+16).RGBA()
			if !(math.Abs(float64(shade>>8)-255*value/brightest) <= 0.501) {
				t.Fatalf("frame %d, pixel %d: shade %d for %g of %g", k, j, shade>>8, value, brightest)
			}
		}
	}
	wantIn(t, words(t, must(figure.Sheet(model, path, 0))), "0, 0\n1, 0.83\n2, 1.67\n3, 2.5\n")
}

func TestPicturesAndReportsRepeat(t *testing.T) {
	data := must(demodata.Iris())
	model := must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(5, 5), Segments: 3}))
	for _, kind := range mapKinds {
		draw := func() []byte {
			return written(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: kind, Data: data})), figure.SVG)
		}
		if first := draw(); !bytes.Equal(first, draw()) {
			t.Errorf("%s differs between two runs", kind)
		}
	}
	if first := report(t, model, figure.ReportOptions{Data: data}); first != report(t, model, figure.ReportOptions{Data: data}) {
		t.Error("the report differs between two runs")
	}
}

// Any shape of grid, and values that are constant, tiny or huge, give well-formed pictures and a report.
func TestOddModelsAreDrawn(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		columns, rows := rapid.IntRange(1, 4).Draw(r, "columns"), rapid.IntRange(3, 12).Draw(r, "rows")
		size, offset := rapid.SampledFrom([]float64{1, 1e-9, 1e20}).Draw(r, "size"), rapid.SampledFrom([]float64{0, -3, 1.7e9}).Draw(r, "offset")
		values, labels := make([]float64, rows*columns), make([]string, rows)
		for k := range values {
			values[k], labels[k/columns] = offset+size*float64(rapid.IntRange(0, 2).Draw(r, "value")), fmt.Sprint("class ", k/columns%2)
		}
		data := must(dataset.New(values, columns, dataset.Description{Labels: labels}))
		grid := stm.Grid{Rows: rapid.IntRange(1, 4).Draw(r, "grid rows"), Columns: rapid.IntRange(1, 4).Draw(r, "grid columns"), Torus: rapid.Bool().Draw(r, "torus")}
		grid.Layers = rapid.IntRange(0, 2).Draw(r, "layers")
		if grid.Layers == 0 {
			grid.Hex = true
		}
		model, err := stm.Fit(t.Context(), data, stm.Config{Grid: grid, Segments: 1, Epochs: 1})
		if err != nil {
			r.Skip(err)
		}
		kind := rapid.SampledFrom(mapKinds).Draw(r, "kind")
		wantIn(t, words(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: kind, Data: data}))), "STM")
		wantIn(t, words(t, must(figure.Explanation(t.Context(), model, data, 0))), "goes to unit")
		wantIn(t, report(t, model, figure.ReportOptions{Data: data}), `"centres":[`)
		if network, err := smnn.Fit(t.Context(), data, smnn.Config{}); err == nil && columns != 2 {
			wantIn(t, words(t, must(figure.Plot(t.Context(), network, figure.Options{Data: data}))), "SMNN")
			wantIn(t, words(t, must(figure.Explanation(t.Context(), network, data, 0))), "Why the answer")
		}
	})
}

func TestAProgramThatPredictsLinksNoPlotCode(t *testing.T) {
	linked := string(must(exec.Command("go", "list", "-deps", "..", "../stm", "../smnn", "../dataset/read").Output()))
	wantIn(t, linked, "engine/stm\n", "engine/smnn\n")
	for _, name := range []string{"engine/figure", "gonum.org/v1/plot", "go-fonts", "html/template"} {
		if strings.Contains(linked, name) {
			t.Errorf("the models link %s", name)
		}
	}
}
