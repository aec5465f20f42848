package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// describeSettings lists the fields of a struct under the names that --json gives them, so that a new setting shows by itself.
func describeSettings(p *page, settings reflect.Value) {
	for field, value := range settings.Fields() {
		name, omission, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			describeSettings(p, value)
		case name == "" || name == "-" || name == "kind" || omission != "" && value.IsZero():
		case value.Kind() == reflect.Pointer && value.IsNil():
		default:
			describeSetting(p, strings.ReplaceAll(name, "_", " "), reflect.Indirect(value))
		}
	}
}

func describeSetting(p *page, name string, value reflect.Value) {
	switch setting := value.Interface().(type) {
	case dataset.Preparation:
		describeSettings(p, value)
	case stm.Grid:
		p.line(name, gridWords(setting))
	case stm.Schedule:
		p.line(name, scheduleWords(setting))
	case smnn.Support:
		p.line(name, supportWords(setting))
	case map[string]stm.Point:
		describeByClass(p, name, setting, func(at stm.Point) string { return "at " + joined(at, rounded) })
	case map[string]float64:
		describeByClass(p, name, setting, func(weight float64) string { return "times " + rounded(weight) })
	case []dataset.Transform:
		describeEach(p, name, setting, transformWords)
	case []dataset.Weight:
		describeEach(p, "column weights", setting, weightWords)
	case []dataset.Layer:
		describeEach(p, name, setting, func(l dataset.Layer) string {
			return fmt.Sprintf("%s, of weight %s: %s", l.Name, rounded(l.Weight), abridged(l.Columns))
		})
	case []int:
		p.line(name, joined(setting, strconv.Itoa))
	default:
		if name == "epochs" && setting == stm.NoEpochs {
			// This is how the flag asks for none.
			setting = 0
		}
		p.line(name, setting)
	}
}

// describeEach gives each item a line, and only the first the name.
func describeEach[T any](p *page, name string, items []T, words func(T) string) {
	for _, item := range items {
		p.line(name, words(item))
		name = ""
	}
}

func describeByClass[T any](p *page, name string, byClass map[string]T, words func(T) string) {
	describeEach(p, name, slices.Sorted(maps.Keys(byClass)), func(class string) string { return class + " " + words(byClass[class]) })
}

func joined[T any](items []T, words func(T) string) string {
	texts := make([]string, len(items))
	for k, item := range items {
		texts[k] = words(item)
	}
	return strings.Join(texts, ", ")
}

func gridWords(g stm.Grid) string {
	words := g.String() + ", square"
	if g.Hex {
		words = g.String() + ", hexagonal"
	}
	if g.Torus {
		words += ", on a torus"
	}
	return words
}

func scheduleWords(s stm.Schedule) string {
	if s.Start == s.End {
		return rounded(s.Start) + " throughout"
	}
	return "from " + rounded(s.Start) + " to " + rounded(s.End)
}

func supportWords(s smnn.Support) string {
	switch {
	case s.Count > 0:
		return fmt.Sprintf("%s, %d rows", s.Rule, s.Count)
	case s.Share > 0:
		return fmt.Sprintf("%s, %s of the distinct rows", s.Rule, percent(s.Share))
	case s.Epsilon > 0:
		return fmt.Sprintf("%s, with rows %s apart", s.Rule, rounded(s.Epsilon))
	}
	return string(s.Rule)
}

func transformWords(t dataset.Transform) string {
	words := fmt.Sprintf("%s of %s", t.Function, abridged(t.Columns))
	if t.Cofactor != 0 {
		words += ", with cofactor " + rounded(t.Cofactor)
	}
	return words
}

func weightWords(w dataset.Weight) string {
	words := abridged(w.Columns) + " times " + rounded(w.Factor)
	if w.Gaps {
		return "the gaps in " + words
	}
	return words
}
