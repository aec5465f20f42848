package figure_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

func ExamplePlot() {
	ctx := context.Background()
	data, err := demodata.Iris()
	if err != nil {
		log.Fatal(err)
	}
	model, err := stm.Fit(ctx, data, stm.Config{Grid: stm.Rect(6, 6)})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := figure.Plot(ctx, model, figure.Options{Kind: figure.Hits, Color: "petal_length"})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := picture.Write(&file, figure.PDF); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4s\n", file.Bytes())
	// Output: %PDF
}
