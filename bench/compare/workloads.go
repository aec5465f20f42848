//go:build linux

package main

import "github.com/topolearn/topolearn/engine/stm"

const standardEpochs = 20

// workload is a set of sides that are timed in one run, and the table's lines on them.
type workload struct {
	name  string
	sides func(*bench) ([]side, error)
	goals []goal
}

// goal is one line of the table: a setting of ours against the fastest of some sides.
type goal struct {
	title, setting string
	// against holds the beginnings of the rivals' labels.
	against     []string
	target, aim float64
	// megabytes, if set, limits our peak memory.
	megabytes float64
	// operations, if set, is what a plain search does in an epoch, and shareOfPeak
	// how near to the processor's FMA peak that must bring us.
	operations, shareOfPeak float64
	// check marks a line that repeats another's time, and so stays out of the chart.
	check bool
}

var (
	kMeansPeers = []string{"faiss", "scikit-learn"}
	lloyd       = []string{"scikit-learn, lloyd"}
	svc, qhull  = []string{"scikit-learn, SVC"}, []string{"SciPy"}
)

var workloads = []workload{
	{"mnist100", digitSides(stm.Rect(10, 10), stmScores{0.88, 5.30, 0.22}, false), []goal{
		{title: "MNIST, k-means 100", setting: "k-means", against: kMeansPeers, target: 3, aim: 5},
		{title: "MNIST, STM 10x10", setting: "STM", against: kMeansPeers, target: 3, aim: 5, megabytes: 200},
		{title: "MNIST, STM 10x10, against Lloyd alone", setting: "STM", against: lloyd, target: 1, megabytes: 400, check: true},
	}},
	{"mnist900", digitSides(stm.Rect(30, 30), stmScores{0.93, 4.65, 0.22}, true), []goal{
		{title: "MNIST, k-means 900", setting: "k-means", against: kMeansPeers, target: 6, aim: 10},
		{title: "MNIST, STM 30x30", setting: "STM", against: kMeansPeers, target: 6, aim: 10},
		{title: "MNIST, STM 30x30, against Lloyd alone", setting: "STM", against: lloyd, target: 1, megabytes: 400, check: true},
		{title: "MNIST, STM 30x30, against one thread", setting: "STM", against: []string{ours + ", " + oneThread}, target: 1.7, check: true},
	}},
	{"noise", kMeansSides((*bench).noise, noiseUnits), []goal{
		{
			title: "Noise, 500,000 x 64, k-means 256", setting: "k-means", against: kMeansPeers, target: 1.1, aim: 2,
			operations: 2.0 * noiseRows * noiseColumns * noiseUnits, shareOfPeak: 0.7,
		},
	}},
	{"skin", kMeansSides((*bench).skin, 400), []goal{
		{title: "Skin, 245,057 x 3, k-means 400", setting: "k-means", against: kMeansPeers, target: 3, aim: 10},
	}},
	{"som", (*bench).somSides, []goal{
		{title: "MNIST, SOM 10x10, batch", setting: "batch", against: []string{"MiniSom, batch", "kohonen, batch"}, target: 200},
		{title: "MNIST, SOM 10x10, online", setting: "online", against: []string{"MiniSom, online", "kohonen, online"}, target: 10},
	}},
	{"letter", contestSides("letter"), []goal{{title: "Letter, SMNN", setting: "SMNN", against: svc, target: 3, aim: 10}}},
	{"mnist50", contestSides("mnist50"), []goal{{title: "MNIST at 50 components, SMNN", setting: "SMNN", against: svc, target: 1, aim: 3}}},
	{"delaunay2", contestSides("delaunay2"), []goal{{title: "Delaunay, 100,000 points in 2-D", setting: "SMNN", against: qhull, target: 2}}},
	{"delaunay4", contestSides("delaunay4"), []goal{{title: "Delaunay, 10,000 points in 4-D", setting: "SMNN", against: qhull, target: 1}}},
}

func workloadNames() (names []string) {
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return names
}
