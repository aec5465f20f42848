package main

import (
	"encoding/csv"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/stm"
)

// parseSizes reads "10x10".
func parseSizes(text string) (sizes []int, err error) {
	for _, part := range strings.Split(strings.ToLower(text), "x") {
		size, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || size < 1 {
			return nil, errors.New("give sizes of 1 or more, such as 10x10")
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

func parseNumbers(text, separator string) (numbers []float64, ok bool) {
	for _, part := range strings.Split(text, separator) {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(number) {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

func parsePoint(text string) (stm.Point, error) {
	point, ok := parseNumbers(text, ",")
	if !ok {
		return nil, errors.New("write a point as row,col, such as 2.5,7")
	}
	return point, nil
}

// scheduleFlag reads START:END, or one number for a constant.
func scheduleFlag(flags *pflag.FlagSet, schedule **stm.Schedule, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		ends, ok := parseNumbers(text, ":")
		if !ok || len(ends) > 2 {
			return errors.New("write START:END, or one number to keep it constant")
		}
		*schedule = &stm.Schedule{Start: ends[0], End: ends[len(ends)-1]}
		return nil
	})
}

// countFlag reads a whole number from 1 up, where a Config takes 0 as "choose for me".
func countFlag(flags *pflag.FlagSet, count *int, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*count, err = strconv.Atoi(text)
		if err != nil || *count < 1 {
			return errors.New("give a whole number, 1 or more")
		}
		return nil
	})
}

// autoCountFlag is a countFlag that also takes auto.
func autoCountFlag(flags *pflag.FlagSet, count *int, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		if text == "auto" {
			*count = stm.Auto
			return nil
		}
		*count, err = strconv.Atoi(text)
		if err != nil || *count < 1 {
			return errors.New("give a whole number, 1 or more, or auto")
		}
		return nil
	})
}

// epochsFlag reads a number of epochs; none is what a Config takes for 0.
func epochsFlag(flags *pflag.FlagSet, epochs *int, none int, usage string) {
	flags.Func("epochs", usage, func(text string) (err error) {
		*epochs, err = strconv.Atoi(text)
		if err != nil || *epochs < 0 {
			return errors.New("give a whole number, 0 or more")
		}
		if *epochs == 0 {
			*epochs = none
		}
		return nil
	})
}

// switchFlag reads one of two words, the second of which sets it.
func switchFlag(flags *pflag.FlagSet, set *bool, name, off, on, usage string) {
	flags.Func(name, usage, func(text string) error {
		*set = text == on
		if !*set && text != off {
			return errors.New("use " + off + " or " + on)
		}
		return nil
	})
}

// parseList splits at commas as the other lists of columns do: a name in quotes may hold one.
func parseList(text string) ([]string, error) { return csv.NewReader(strings.NewReader(text)).Read() }
