//go:build linux

package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSidesTakeTurnsAndOnlyPeersThatCanWinRunAgain(t *testing.T) {
	for _, test := range []struct {
		name    string
		seconds []float64
		once    bool
		want    string
	}{
		{"short runs", []float64{9, 2, 2.5, 2.7}, false, "abcdabc"},
		{"brief runs", []float64{9, 0.001, 0.05, 0.2}, false, "abcdabc"},
		{"a brief workload", []float64{0.01, 0.01, 0.02, 0.09}, false, strings.Repeat("abcd", 8)},
		{"long runs", []float64{9, 21, 20, 30}, false, "abcdac"},
		{"a workload too long to repeat", []float64{1, 1, 1, 1}, true, "abcd"},
	} {
		order := ""
		var sides []side
		for i, name := range []string{ours, "first", "second", "third"} {
			sides = append(sides, side{name: name, run: func() (timing, error) {
				order += string(rune('a' + i))
				return timing{Seconds: []float64{test.seconds[i]}}, nil
			}})
		}
		b := bench{threads: 1, repeats: 2}
		_, err := b.race(workload{sides: func(*bench) ([]side, error) { return sides, nil }, once: test.once})
		if err != nil || order != test.want {
			t.Errorf("%s: the sides ran as %s, not %s, with error %v", test.name, order, test.want, err)
		}
	}
}

func TestAWrongAnswerRemovesTheOlderResult(t *testing.T) {
	wrong := errors.New("a wrong answer")
	w := workload{name: "skin", sides: func(*bench) ([]side, error) {
		return []side{{name: ours, run: func() (timing, error) { return timing{}, wrong }}}, nil
	}}
	file := t.TempDir() + "/results.json"
	b := bench{threads: 1, repeats: 1}
	if err := b.runAll([]workload{w}, results{"skin": {}, "noise": {}}, file); !errors.Is(err, wrong) {
		t.Errorf("a wrong answer gave %v", err)
	}
	kept, err := readResults(file)
	if _, found := kept["skin"]; err != nil || found || len(kept) != 1 {
		t.Errorf("the file holds %v, with error %v", kept, err)
	}
}

func TestOnlyTakesNamesAndPartsOfTheSweep(t *testing.T) {
	for only, want := range map[string][]string{
		"none":                    nil,
		"skin,floats10":           {"floats10", "skin"},
		"sweep-noise-r1000-c2":    {"sweep-noise-r1000-c2-k2", "sweep-noise-r1000-c2-k16", "sweep-noise-r1000-c2-k256"},
		"sweep-*-r10000-c16-k256": {"sweep-clumps-r10000-c16-k256", "sweep-noise-r10000-c16-k256"},
	} {
		chosen, err := selectWorkloads(only)
		var got []string
		for _, w := range chosen {
			got = append(got, w.name)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("-only %s chose %v, with error %v", only, got, err)
		}
	}
	if _, err := selectWorkloads("skin,skim"); err == nil {
		t.Error("a misspelt name was taken")
	}
}
