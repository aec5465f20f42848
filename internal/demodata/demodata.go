// Package demodata embeds two small public data sets from the UCI Machine
// Learning Repository, both under CC BY 4.0, as scikit-learn distributes them
// and with a header added:
//
//   - Iris: R. A. Fisher, 1936.
//   - Optical Recognition of Handwritten Digits: E. Alpaydin and C. Kaynak, 1998.
//
// It also makes up a mixed table of customers.
package demodata

import (
	"bytes"
	_ "embed"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// Credit names the data's authors and licence.
const Credit = "Data: iris (Fisher, 1936) and 8x8 digits (Alpaydin and Kaynak, 1998), UCI Machine Learning Repository, CC BY 4.0. The customers are made up."

// IrisCSV has four measures and a class column.
//
//go:embed iris.csv
var IrisCSV []byte

// DigitsCSV is gzipped, with 64 pixels from 0 to 16 and a class column.
//
//go:embed digits.csv.gz
var DigitsCSV []byte

// Iris returns 150 flowers of three species.
func Iris() (*dataset.Dataset, error) {
	return read.From(bytes.NewReader(IrisCSV), "iris.csv", read.Options{Label: "class"})
}

// Digits returns 1,797 images of handwritten digits.
func Digits() (*dataset.Dataset, error) {
	return read.From(bytes.NewReader(DigitsCSV), "digits.csv.gz", read.Options{Label: "class", ImageShape: []int{8, 8}})
}
