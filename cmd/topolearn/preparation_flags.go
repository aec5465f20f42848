package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/dataset"
)

// registerPreparation adds the flags that only training has.
func (f *dataFlags) registerPreparation(flags *pflag.FlagSet, p *dataset.Preparation) {
	flags.StringSliceVar(&f.Categorical, "categorical", nil, "`columns` whose cells name categories; auto for each text column whose values repeat, or none (default: auto for smnn, else none)")
	flags.Func("scale", "`how` to bring columns to one size: auto (pixels over 255, else standard but for 0/1 columns and wild values), standard, minmax, robust (for outliers) or none",
		func(text string) error {
			p.Scale = dataset.Scale(text)
			if !slices.Contains([]dataset.Scale{dataset.ScaleAuto, dataset.ScaleStandard, dataset.ScaleMinMax, dataset.ScaleRobust, dataset.ScaleNone, dataset.ScalePixels}, p.Scale) {
				return fmt.Errorf("use auto, standard, minmax, robust or none")
			}
			return nil
		})
	flags.Func("transform", "draw in long tails: `log1p:COLUMNS`, asinh:COFACTOR:COLUMNS or logicle:[TOP:WIDTH:DECADES:]COLUMNS; may be repeated", func(text string) error {
		transform, err := parseTransform(text)
		p.Transforms = append(p.Transforms, transform)
		return err
	})
	flags.Func("column-weights", "make scaled columns count more or less, as `a=2,b=0.5`", func(text string) error {
		entries, err := parseList(text)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			column, factor, ok := cutWeight(entry)
			if !ok {
				return fmt.Errorf("write each weight as COLUMN=NUMBER")
			}
			p.Weights = append(p.Weights, dataset.Weight{Columns: []string{column}, Factor: factor})
		}
		return nil
	})
	countFlag(flags, &p.Components, "pca", "keep only this `many` principal components of the scaled columns; 50 suits images")
}

// cutWeight parses NAME=NUMBER. The name may hold an equals sign.
func cutWeight(entry string) (name string, weight float64, ok bool) {
	at := strings.LastIndex(entry, "=")
	weight, err := strconv.ParseFloat(entry[at+1:], 64)
	return entry[:max(at, 0)], weight, at >= 0 && err == nil
}

// parseLayer parses NAME=COLUMNS[:WEIGHT]. A column's name may hold a colon.
func parseLayer(text string) (layer dataset.Layer, err error) {
	name, columns, _ := strings.Cut(text, "=")
	layer.Name = name
	if at := strings.LastIndex(columns, ":"); at >= 0 {
		if weight, err := strconv.ParseFloat(columns[at+1:], 64); err == nil {
			if !(weight > 0) {
				return layer, errors.New("give a weight above 0, or leave the columns out with --ignore")
			}
			layer.Weight = weight
			columns = columns[:at]
		}
	}
	if name == "" || columns == "" {
		return layer, errors.New("write NAME=COLUMNS or NAME=COLUMNS:WEIGHT, such as genes=g*:2")
	}
	layer.Columns, err = parseList(columns)
	return layer, err
}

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
