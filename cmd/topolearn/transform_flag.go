package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
)

// parseTransform reads a value of --transform.
func parseTransform(text string) (t dataset.Transform, err error) {
	function, columns, _ := strings.Cut(text, ":")
	t.Function = dataset.Function(function)
	isValid := true
	switch t.Function {
	case dataset.Log1p:
	case dataset.Asinh:
		var cofactor []float64
		cofactor, columns = cutNumbers(columns, 1)
		isValid = len(cofactor) == 1
		if isValid {
			t.Cofactor = cofactor[0]
		}
	case dataset.Logicle:
		var scale []float64
		scale, columns = cutNumbers(columns, 3)
		isValid = len(scale) == 0 || len(scale) == 3
		if len(scale) == 3 {
			t.Scales = []dataset.LogicleScale{{Top: scale[0], Width: scale[1], Decades: scale[2]}}
		}
	default:
		isValid = false
	}
	if !isValid || columns == "" {
		return t, errors.New("write log1p:COLUMNS, asinh:COFACTOR:COLUMNS, logicle:COLUMNS or logicle:TOP:WIDTH:DECADES:COLUMNS")
	}
	t.Columns, err = parseList(columns)
	return t, err
}

// cutNumbers takes up to so many numbers, each followed by a colon, off the start of a text.
func cutNumbers(text string, most int) (numbers []float64, rest string) {
	for len(numbers) < most {
		first, after, found := strings.Cut(text, ":")
		number, err := strconv.ParseFloat(first, 64)
		if !found || err != nil {
			break
		}
		numbers = append(numbers, number)
		text = after
	}
	return numbers, text
}
