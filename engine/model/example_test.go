package model_test

import (
	"fmt"
	"log"

	"github.com/topolearn/topolearn/engine/model"
)

func ExamplePredictRecord() {
	m, err := model.Load("../smnn/testdata/local.topo")
	if err != nil {
		log.Fatal(err)
	}
	answer, err := model.PredictRecord(m, map[string]string{
		"sepal_length": "5.0", "sepal_width": "3.4", "petal_length": "1.5", "petal_width": "0.2",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Kind(), answer.Label)
	// Output: smnn setosa
}
