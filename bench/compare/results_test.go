//go:build linux

package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func took(name, setting string, megabytes, job float64, seconds ...float64) timing {
	return timing{Name: name, Setting: setting, Seconds: seconds, JobSeconds: job, Megabytes: megabytes}
}

var someResults = results{
	"clumps8": {Timings: []timing{
		took(ours, kMeansSetting, 90, 4, 2, 1), took("scikit-learn", "", 400, 5.2, 5), took("faiss", "", 240, 8, 6, 4),
	}},
	"mnist100": {Timings: []timing{took(ours, kMeansSetting, 90, 1, 0.1), took(ours, stmSetting, 250, 1, 1), took("faiss", "", 1, 9, 8)}},
	// 20 epochs of 16.384 GFLOP in 4 s are half of this peak.
	"noise":                    {PeakGFLOPS: 163.84, Timings: []timing{took(ours, kMeansSetting, 1, 5, 4), took("faiss", "", 1, 9, 8)}},
	"skin":                     {Timings: []timing{took(ours, kMeansSetting, 1, 2, 1), took("faiss", "", 1, 4, 3)}},
	"sweep-noise-r1000-c16-k2": {Timings: []timing{took(ours, kMeansSetting, 1, 5, 4), took("faiss", "", 0, 3, 3)}},
}

func TestEachKindOfMissFailsTheCheck(t *testing.T) {
	for only, want := range map[string]string{
		"clumps8":                  "Clumps, 1M x 20, k = 8: the whole job's ratio is 1.3, under the target of 1.5",
		"mnist100":                 "MNIST, STM 10x10: the peak memory is 250 MB, over the target of 200",
		"noise":                    "Noise, 500,000 x 64, k = 256: the share of the FMA peak is 0.5, under the target of 0.7",
		"sweep-noise-r1000-c16-k2": "sweep-noise-r1000-c16-k2: the fit's ratio is 0.75, under the target of 1",
		"letter":                   "Letter, SMNN: there is no result",
		"skin":                     "",
	} {
		judged, err := selectWorkloads(only)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if err := someResults.misses(judged); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gave %q, not %q", only, got, want)
		}
	}
}

func TestThePageTakesTheFastestPeerAtEachPart(t *testing.T) {
	docs := t.TempDir()
	page := filepath.Join(docs, "benchmarks.md")
	if err := os.WriteFile(page, []byte("above\n"+tableBegins+"stale\n"+tableEnds+"below\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := someResults.publish(docs); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(page)
	if err != nil || strings.Contains(string(text), "stale") {
		t.Fatalf("the page is %s, with error %v", text, err)
	}
	for _, want := range []string{
		"above\n" + tableBegins, tableEnds + "below\n",
		"k = 8 | faiss | **4.0x** (1.00 / 4.00) | 1.3x (4.00 / 5.20) | 90 / 240 |",
		"STM 10x10 | faiss | **8.0x**",
		"The least is 0.75x, at 1,000 x 16 noise with k = 2, against faiss.",
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the page lacks %q:\n%s", want, text)
		}
	}
	picture, err := os.Open(filepath.Join(docs, sweepPicture))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = picture.Close() }()
	if _, err := png.Decode(picture); err != nil {
		t.Error(err)
	}
}
