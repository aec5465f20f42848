package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// parseClassWeights reads --class-weights.
func parseClassWeights(text string) (named map[string]float64, balanced bool, err error) {
	if text == "balanced" {
		return nil, true, nil
	}
	errForm := errors.New("give balanced, or write each weight as CLASS=NUMBER")
	entries, err := parseList(text)
	if err != nil {
		return nil, false, errForm
	}
	named = map[string]float64{}
	for _, entry := range entries {
		class, weight, ok := cutWeight(entry)
		if !ok {
			return nil, false, errForm
		}
		if _, twice := named[class]; twice {
			return nil, false, fmt.Errorf("the class %q comes twice: give it one weight", class)
		}
		named[class] = weight
	}
	return named, false, nil
}

// weightsForFold drops those of the classes that a fold lacks: all the rows of a rare one may have been left out.
func weightsForFold(named map[string]float64, classes []string, fold *dataset.Large) map[string]float64 {
	named = maps.Clone(named)
	for _, class := range classes {
		if !slices.Contains(fold.Outline().Classes(), class) {
			delete(named, class)
		}
	}
	return named
}
