package score_test

import (
	"context"
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// Two units cannot set the one heavy apple apart from the melons.
func Example() {
	ctx := context.Background()
	data, err := dataset.New([]float64{150, 170, 900, 1000, 1100}, 1, dataset.Description{
		Labels: []string{"apple", "apple", "apple", "melon", "melon"},
	})
	if err != nil {
		log.Fatal(err)
	}
	model, err := stm.Fit(ctx, data, stm.Config{Kind: stm.KMeans, Units: 2})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := model.Evaluate(ctx, data, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores.Accuracy, scores.Classes, scores.Confusion)
	fmt.Printf("%.2f\n", scores.PerClass["apple"].Recall)
	// Output:
	// 0.8 [apple melon] [[2 1] [0 2]]
	// 0.67
}
