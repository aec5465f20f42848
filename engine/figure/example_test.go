package figure_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

func ExamplePlot() {
	ctx := context.Background()
	const flowers = "petal_length,petal_width\n1.4,0.2\n1.7,0.4\n4.5,1.5\n4.0,1.3\n6.0,2.5\n5.1,1.9\n"
	data, err := read.From(strings.NewReader(flowers), "flowers.csv", read.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := stm.Fit(ctx, data, stm.Config{Grid: stm.Rect(2, 2)})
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
