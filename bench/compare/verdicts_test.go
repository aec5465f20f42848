//go:build linux

package main

import (
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSidesTakeTurnsAndASlowSettingRunsOnce(t *testing.T) {
	order := ""
	fixed := func(name, setting, job string, seconds float64) side {
		return side{name, setting, job, func() (timing, error) {
			order += setting
			return timing{Seconds: []float64{seconds}}, nil
		}}
	}
	sides := []side{fixed(ours, "a", "", 9), fixed("peer", "b", "", 2), fixed("peer", "c", "", 3), fixed("peer", "d", "another", 7)}
	b, w := &bench{threads: 1, repeats: 2}, workload{sides: func(*bench) ([]side, error) { return sides, nil }}
	if _, err := b.race(w); err != nil || order != "abcdabd" {
		t.Errorf("the sides ran as %s, with error %v", order, err)
	}
	wrong := errors.New("a wrong answer")
	sides[1].run = func() (timing, error) { return timing{}, wrong }
	if _, err := b.race(w); !errors.Is(err, wrong) {
		t.Errorf("a wrong answer gave %v", err)
	}
}

func TestTheTableTakesTheFastestRivalAndOwnsUpToMisses(t *testing.T) {
	took := func(name, setting string, megabytes float64, seconds ...float64) timing {
		return timing{Name: name, Setting: setting, Seconds: seconds, Megabytes: megabytes}
	}
	kept := results{
		"mnist100": {Timings: []timing{
			took(ours, "k-means", 90, 2, 1), took(ours, "STM", 250, 1),
			took("scikit-learn", "lloyd, MKL", 400, 5), took("faiss", "lloyd, MKL", 240, 6, 4),
		}},
		// 20 epochs of 16.384 GFLOP in 4 s are half of this peak.
		"noise": {Epochs: 20, PeakGFLOPS: 163.84, Timings: []timing{took(ours, "k-means", 1, 4), took("faiss", "lloyd", 1, 8)}},
	}
	docs := t.TempDir()
	page := filepath.Join(docs, "benchmarks.md")
	if err := os.WriteFile(page, []byte("above\n"+tableBegins+"stale\n"+tableEnds+"below\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := kept.publish(docs); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(page)
	if err != nil || strings.Contains(string(text), "stale") {
		t.Fatalf("the page is %s, with error %v", text, err)
	}
	for _, want := range []string{
		"above\n" + tableBegins, tableEnds + "below\n",
		"k-means 100 | 1.00 | faiss, lloyd, MKL | 4.00 | 4.00x | 3x (aim 5x): met | 90 / 240 |",
		"| 4.00x | 3x (aim 5x), under 200 MB: **missed** |",
		"| scikit-learn, lloyd, MKL | 5.00 | 5.00x | 1x, under 400 MB: met |",
		"| 2.00x, 50% of peak | 1.1x (aim 2x), 70% of peak: **missed** |",
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the page lacks %q:\n%s", want, text)
		}
	}
	chart, err := os.ReadFile(filepath.Join(docs, "images", "benchmarks.png"))
	if err == nil {
		_, err = png.Decode(strings.NewReader(string(chart)))
	}
	if err != nil {
		t.Error(err)
	}
}
