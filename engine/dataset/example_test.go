package dataset_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
)

func ExampleNew() {
	data, err := dataset.New([]float64{150, 7, 170, 8, 110, 18}, 2, dataset.Description{
		Schema: dataset.Schema{Columns: []dataset.Column{{Name: "weight"}, {Name: "length"}}},
		Labels: []string{"apple", "apple", "banana"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Len(), data.Classes(), data.Row(nil, 2), data.Label(2))
	// Output: 3 [apple banana] [110 18] banana
}

func ExampleDataset_Split() {
	data, err := dataset.New([]float64{1, 2, 3, 4, 5, 6, 7, 8}, 1, dataset.Description{
		Labels: []string{"a", "a", "a", "a", "b", "b", "b", "b"},
	})
	if err != nil {
		log.Fatal(err)
	}
	train, holdout, err := data.Split(0.25, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(train.Len(), holdout.Len(), holdout.Classes())
	// Output: 6 2 [a b]
}

func ExampleError() {
	_, err := dataset.New([]float64{150, 7, math.Inf(1), 8}, 2, dataset.Description{})
	var fault *dataset.Error
	if errors.As(err, &fault) {
		fmt.Println("row", fault.Row, "of column", fault.ColumnName)
	}
	// Output: row 1 of column x1
}
