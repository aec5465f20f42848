package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/dataset"
)

// registerWeights adds the flag of a command that counts a map's rows by their weights.
func (f *dataFlags) registerWeights(flags *pflag.FlagSet) {
	flags.StringVar(&f.Weights, "weights", "", "the `column` that says how many rows each counts for (maps only; default: as in training, if the file has it)")
}

// weighFor has the rows read with the weights that a map was trained with.
func (f *dataFlags) weighFor(m view) error {
	_, f.LikeWeights = m.(mapView)
	if !f.LikeWeights && f.Weights != "" {
		return wrongCallf("an SMNN's scores count each row once: leave --weights out")
	}
	return nil
}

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

// weightsForFold drops the weights of classes that a fold has no rows of, as may happen to a rare class.
func weightsForFold(named map[string]float64, classes []string, fold *dataset.Large) map[string]float64 {
	named = maps.Clone(named)
	for _, class := range classes {
		if !slices.Contains(fold.Outline().Classes(), class) {
			delete(named, class)
		}
	}
	return named
}
