package layer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

// The model holds its network, so it takes and generates rows in the data's own columns.
func ExampleTrainer() {
	data, err := dataset.New([]float64{0, 0, 9, 9, 0, 9, 9, 0}, 2, dataset.Description{Labels: []string{"alike", "alike", "unlike", "unlike"}})
	if err != nil {
		log.Fatal(err)
	}
	model, err := stm.Fit(context.Background(), data, stm.Config{Grid: stm.Rect(2, 2), Encoder: []int{16, 2}, Trainer: layer.Trainer{}})
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.PredictRow([]float64{1, 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Label)
	// Output: unlike
}
