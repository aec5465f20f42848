package stm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// fruit returns weights in grams and lengths in centimetres.
func fruit() *dataset.Dataset {
	data, err := dataset.New([]float64{150, 7, 170, 8, 160, 7.5, 110, 18, 130, 20, 120, 19}, 2, dataset.Description{
		Schema: dataset.Schema{Columns: []dataset.Column{{Name: "weight"}, {Name: "length"}}},
		Labels: []string{"apple", "apple", "apple", "banana", "banana", "banana"},
	})
	if err != nil {
		log.Fatal(err)
	}
	return data
}

func ExampleFit() {
	model, err := stm.Fit(context.Background(), fruit(), stm.Config{
		Grid:    stm.Rect(1, 2),
		Anchors: map[string]stm.Point{"banana": {0, 0}, "apple": {0, 1}},
	})
	if err != nil {
		log.Fatal(err)
	}
	placed, err := model.PredictRow([]float64{155, 9})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(placed.Label, "at", model.Units()[placed.Unit].Point)
	// Output: apple at 0,1
}

func ExampleModel_Generate() {
	model, err := stm.Fit(context.Background(), fruit(), stm.Config{Grid: stm.Rect(1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	between, err := model.Generate(stm.Point{0, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f g, %.0f cm\n", between[0], between[1])
	// Output: 140 g, 13 cm
}

func ExampleModel_Explain() {
	model, err := stm.Fit(context.Background(), fruit(), stm.Config{Kind: stm.KMeans, Units: 2})
	if err != nil {
		log.Fatal(err)
	}
	why, err := model.Explain([]float64{400, 8})
	if err != nil {
		log.Fatal(err)
	}
	most := why.Columns[0]
	fmt.Printf("percentile %.0f: %s is %.0f, where its unit has %.0f\n", why.Percentile, most.Column.Name, most.Value, most.Prototype)
	// Output: percentile 100: weight is 400, where its unit has 160
}

// An operator of your own: k-means in which the first row counts eight times.
func ExampleOperator() {
	weights := []float64{8, 1, 1, 1, 1, 1}
	model, err := stm.Fit(context.Background(), fruit(), stm.Config{
		Kind: stm.KMeans, Units: 2,
		Operator: func(match stm.Match, h []float64) { h[match.Winner] = weights[match.Row] },
	})
	if err != nil {
		log.Fatal(err)
	}
	placed, err := model.PredictRow([]float64{150, 7})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f g\n", model.Prototypes()[placed.Unit][0])
	// Output: 153 g
}

// The rows go to a temporary file if they take over a third of MaxMemory.
func ExampleFitLarge() {
	ctx := context.Background()
	source, err := read.NewSource([]string{"testdata/fruit.csv"}, read.Options{Label: "fruit"})
	if err != nil {
		log.Fatal(err)
	}
	data, err := dataset.LoadLarge(ctx, source, dataset.LargeOptions{MaxMemory: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	model, err := stm.FitLarge(ctx, data, stm.Config{Grid: stm.Rect(1, 2)})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := model.EvaluateParts(ctx, data.Parts(), nil, nil)
	data.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores.Rows, "rows, accuracy", scores.Accuracy)
	// Output: 6 rows, accuracy 1
}
