package tensors_test

import (
	"fmt"
	"log"

	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/tensors"
)

func ExampleDataset() {
	images := tensor.New(tensor.WithShape(2, 2, 2), tensor.WithBacking([]uint8{255, 255, 0, 0, 255, 0, 255, 0}))
	data, err := tensors.Dataset(images, dataset.Description{Labels: []string{"bar", "post"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Schema().ImageShape, data.Label(1), data.Row(nil, 1))
	// Output: [2 2] post [255 0 255 0]
}
