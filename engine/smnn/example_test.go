package smnn_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// triangle returns three labelled points, which make one simplex.
func triangle() *dataset.Dataset {
	data, err := dataset.New([]float64{0, 0, 10, 0, 0, 10}, 2, dataset.Description{Labels: []string{"sand", "clay", "silt"}})
	if err != nil {
		log.Fatal(err)
	}
	return data
}

func ExampleFit() {
	model, err := smnn.Fit(context.Background(), triangle(), smnn.Config{})
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.PredictRow([]float64{8, 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Label)
	// Output: clay
}

// Under the paper's method, a row inside the hull gets its barycentric coordinates.
func ExampleModel_Explain() {
	model, err := smnn.Fit(context.Background(), triangle(), smnn.Config{Method: smnn.Paper})
	if err != nil {
		log.Fatal(err)
	}
	why, err := model.Explain([]float64{3, 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Label)
	for _, vertex := range why.Vertices {
		fmt.Printf("%.1f of row %d, %s\n", vertex.Coordinate, vertex.Row, vertex.Label)
	}
	// Output:
	// sand
	// 0.6 of row 0, sand
	// 0.3 of row 1, clay
	// 0.1 of row 2, silt
}

// Save and Load do the same with a path.
func ExampleRead() {
	model, err := smnn.Fit(context.Background(), triangle(), smnn.Config{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := model.WriteTo(&file); err != nil {
		log.Fatal(err)
	}
	again, err := smnn.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Classes(), again.Checksum() == model.Checksum())
	// Output: [clay sand silt] true
}
