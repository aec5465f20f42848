package read_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func ExampleFrom() {
	const export = "Harvest 2024;;\nfarm;yield;rain\nNorth;5,1;610\nSouth;4,9;480\n"
	data, err := read.From(strings.NewReader(export), "harvest.csv", read.Options{ID: "farm"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Schema().Names(), data.IDs()[0], data.Row(nil, 0))
	// Output: [yield rain] North [5.1 610]
}
