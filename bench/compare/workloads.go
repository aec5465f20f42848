//go:build linux

package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/stm"
)

// epochs is the length of every map's training.
const epochs = 20

// workload is a set of sides that are timed in one run, and the comparisons made of them.
type workload struct {
	name        string
	sides       func(*bench) ([]side, error)
	comparisons []comparison
	// once marks a workload that is too long to repeat.
	once bool
}

// comparison is a setting of ours against the fastest peer, and what a release must reach.
type comparison struct {
	title, setting string
	// rival, if set, is another setting of ours that stands in for the peers. The table leaves that out.
	rival string
	targets
}

// The settings of our sides.
const (
	kMeansSetting    = "k-means"
	stmSetting       = "STM"
	oneThreadSetting = "STM on one thread"
	somSetting       = "SOM"
	smnnSetting      = "SMNN"
)

var workloads = []workload{
	single("clumps8", "Clumps, 1M x 20, k = 8", kMeansSetting, kMeansSides((*bench).millionClumped, 8), targets{fit: 1.5, job: 1.5}),
	single("clumps100", "Clumps, 1M x 20, k = 100", kMeansSetting, kMeansSides((*bench).millionClumped, 100), targets{fit: 3, job: 1.5}),
	single("floats10", "MNIST as floats, k = 10", kMeansSetting, kMeansSides((*bench).mnistFloats, 10), targets{fit: 1.5, job: 1.5}),
	single("start10", "MNIST as floats, k = 10, with k-means++", kMeansSetting, ownStartSides((*bench).mnistFloats, 10), targets{fit: 1, job: 1}),
	single("floats100", "MNIST as floats, k = 100", kMeansSetting, kMeansSides((*bench).mnistFloats, 100), targets{fit: 3, job: 1.5}),
	{name: "mnist100", sides: digitSides(stm.Rect(10, 10), stmScores{0.88, 5.30, 0.22}, false), comparisons: []comparison{
		{title: "MNIST, STM 10x10", setting: stmSetting, targets: targets{fit: 3, megabytes: 200}},
	}},
	{name: "mnist900", sides: digitSides(stm.Rect(30, 30), stmScores{0.93, 4.65, 0.22}, true), comparisons: []comparison{
		{title: "MNIST, k = 900", setting: kMeansSetting, targets: targets{fit: 8, job: 1.5}},
		{title: "MNIST, STM 30x30", setting: stmSetting, targets: targets{fit: 6, job: 1.5, megabytes: 400}},
		{title: "MNIST, STM 30x30, against one thread", setting: stmSetting, rival: oneThreadSetting, targets: targets{fit: 1.7}},
	}},
	single("sentences", "Sentence embeddings, 100,000 x 384, k = 1,024", kMeansSetting, kMeansSides((*bench).sentences, 1024), targets{fit: 4, job: 1.5}),
	single("generated", "Generated embeddings, 100,000 x 384, k = 1,024", kMeansSetting, kMeansSides((*bench).generatedEmbeddings, 1024), targets{fit: 4, job: 1.5}),
	single("super", "Sentence embeddings, to SuperKMeans's inertia", kMeansSetting, inertiaSides("SuperKMeans", 1024), targets{fit: 1}),
	single("rabitq", "Sentence embeddings, to its inertia with RaBitQ", kMeansSetting, inertiaSides("SuperKMeans with RaBitQ", 1024), targets{fit: 1}),
	single("noise", "Noise, 500,000 x 64, k = 256", kMeansSetting, kMeansSides((*bench).noise, noiseUnits),
		targets{fit: 1.1, shareOfPeak: 0.7, operations: 2.0 * noiseRows * noiseColumns * noiseUnits * epochs}),
	single("skin", "Skin, 245,057 x 3, k = 400", kMeansSetting, kMeansSides((*bench).skin, 400), targets{fit: 3}),
	single("som10", "MNIST, SOM 10x10", somSetting, somSides(10, stm.Batch, 6000, "Somoclu", "torchsom"), targets{fit: 30}),
	single("som30", "MNIST, SOM 30x30", somSetting, somSides(30, stm.Batch, 6000, "Somoclu", "torchsom"), targets{fit: 30}),
	once(single("online", "MNIST, SOM 10x10, online", somSetting, somSides(10, stm.Online, 600, "MiniSom"), targets{fit: 10})),
	single("letter", "Letter, SMNN", smnnSetting, contestSides("letter"), targets{fit: 3}),
	once(single("mnist50", "MNIST at 50 components, SMNN", smnnSetting, contestSides("mnist50"), targets{fit: 1})),
	single("delaunay2", "Delaunay, 100,000 points in 2-D", smnnSetting, contestSides("delaunay2"), targets{fit: 2}),
	single("delaunay4", "Delaunay, 10,000 points in 4-D", smnnSetting, contestSides("delaunay4"), targets{fit: 1}),
}

// single returns a workload of one comparison.
func single(name, title, setting string, sides func(*bench) ([]side, error), t targets) workload {
	return workload{name: name, sides: sides, comparisons: []comparison{{title: title, setting: setting, targets: t}}}
}

func once(w workload) workload {
	w.once = true
	return w
}

// allWorkloads returns the table's workloads, and then the sweep's.
func allWorkloads() []workload {
	all := slices.Clone(workloads)
	for _, c := range sweepCells() {
		all = append(all, c.workload())
	}
	return all
}

// selectWorkloads reads the value of -only.
func selectWorkloads(only string) ([]workload, error) {
	if only == "none" {
		return nil, nil
	}
	all := allWorkloads()
	patterns := strings.Split(only, ",")
	for _, pattern := range patterns {
		if !slices.ContainsFunc(all, func(w workload) bool { return w.matches(pattern) }) {
			return nil, fmt.Errorf("there is no workload %q: give %s", pattern, selectionHelp())
		}
	}
	return slices.DeleteFunc(all, func(w workload) bool { return !slices.ContainsFunc(patterns, w.matches) }), nil
}

func (w workload) matches(pattern string) bool {
	// A malformed pattern matches nothing, which selectWorkloads reports.
	matched, _ := path.Match(pattern, w.name)
	matchedGroup, _ := path.Match(pattern+"-*", w.name)
	return matched || matchedGroup
}

func selectionHelp() string {
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return "none, or some of " + strings.Join(names, ",") + ",sweep. A part of the sweep is named by kind, rows, columns and units, as in sweep-clumps-r1000 or 'sweep-*-c16-k256'"
}
