package smnn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/demodata"
)

func Example() {
	iris, err := demodata.Iris()
	if err != nil {
		log.Fatal(err)
	}
	model, err := smnn.Fit(context.Background(), iris, smnn.Config{})
	if err != nil {
		log.Fatal(err)
	}
	why, err := model.Explain([]float64{6.1, 2.8, 4.9, 1.65})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, %.2f\n", why.Label, why.Probabilities[why.Class])
	for _, vertex := range why.Vertices[:3] {
		fmt.Printf("%.2f of row %d, %s\n", vertex.Coordinate, vertex.Row, vertex.Label)
	}
	// Output:
	// versicolor, 0.69
	// 0.37 of row 126, virginica
	// 0.37 of row 83, versicolor
	// 0.19 of row 63, versicolor
}
