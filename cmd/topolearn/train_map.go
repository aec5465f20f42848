package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

var mapHelp = map[stm.Kind]struct{ short, long, example string }{
	stm.STM: {
		"A supervised topological map: a SOM with each class pinned to a place",
		"Give each class about ten units to start with; a larger grid fits closer and classifies better.\n" +
			"For the best labels add --refine 5. Rows with an empty label train as in a SOM.\n" +
			"With --target in place of --label, the number rises along the grid, and each unit predicts it.",
		"iris.csv --label class --grid 6x6 --holdout 0.25 -o iris.topo",
	},
	stm.SOM: {
		"A self-organising map: like rows land near each other on a grid",
		"A larger grid lowers the quantization error; a larger last sigma lowers the topographic error.\n" +
			"Labels, if given, only name the units.",
		"customers.xlsx --id customer --lattice hex --segments 5 -o customers.topo",
	},
	stm.KMeans: {
		"k-means: prototypes with no grid",
		"Use --restarts where rows are few, since a run can settle on a poor answer.",
		"letter.csv --label class --units 26 -o letter.topo",
	},
	stm.LVQ: {
		"Learning vector quantisation: labelled prototypes, trained to classify",
		"Units are shared evenly among the classes; more units follow a winding border better.",
		"letter.csv --label class --units 260 --holdout 0.25 -o letter.topo",
	},
}

// defaultRates is for --help. The engine chooses them.
var defaultRates = map[stm.Kind]string{stm.STM: "0.5:0.01", stm.SOM: "0.5:0.01", stm.KMeans: "0.1:0.001", stm.LVQ: "0.1:0; 0.01:0 for lvq1"}

// mapTrainer holds the flags of train stm, som, kmeans and lvq.
type mapTrainer struct {
	*app
	config                 stm.Config
	startFile, anchorsFile string
	// classes are those of all the rows.
	classes []string
}

func (a *app) trainMapCommand(kind stm.Kind) *cobra.Command {
	m := &mapTrainer{app: a, config: stm.Config{Kind: kind, Notice: a.notice}}
	t := &training{app: a, trainer: m, seed: &m.config.Seed, long: longRunFlags{checkpoint: &m.config.Checkpoint, resume: &m.config.Resume}}
	command := t.newTrainCommand(string(kind), &m.config.Preparation)
	help := mapHelp[kind]
	command.Short = help.short
	command.Long = help.short + ".\n\n" + help.long
	command.Example = fmt.Sprintf("  topolearn train %s %s", kind, help.example)
	command.PreRunE = func(*cobra.Command, []string) error { return checkOutput(t.output, m.startFile, m.anchorsFile) }
	flags := command.Flags()
	m.config.Assessed = func(found stm.Assessment) { t.assessment = &found }
	switch kind {
	case stm.KMeans:
		autoCountFlag(flags, &m.config.Units, "units", "the `number` of prototypes, or auto to try a range (default: one for each class, or 8)")
	case stm.LVQ:
		countFlag(flags, &m.config.Units, "units", "the `number` of prototypes (default: up to ten for each class)")
	default:
		m.registerGrid(flags)
	}
	m.registerTraining(flags)
	if m.takesEncoder() {
		m.registerEncoder(flags)
	}
	switch kind {
	case stm.STM:
		flags.StringVar(&m.anchorsFile, "anchors", "", "a CSV `file` of label,row,col (default: like classes are laid out near each other)")
		flags.StringSliceVar(&t.data.AnchorColumns, "anchor-columns", nil, "`columns`, one for each axis, that give every row a point of its own")
		flags.Func("anchor-sigma", "the `radius` of an anchor's pull, in grid units; smaller keeps classes apart (default: a tenth of their spacing)",
			func(text string) (err error) {
				m.config.AnchorSigma, err = strconv.ParseFloat(text, 64)
				if err != nil || m.config.AnchorSigma <= 0 {
					return errors.New("give a number above 0")
				}
				return nil
			})
		switchFlag(flags, &m.config.WinnerInClass, "winner", "all", "class", "`where` a training row may win: all (the default), or class for purer regions")
	case stm.LVQ:
		flags.StringVar((*string)(&m.config.Rule), "rule", "", "`glvq` (the default, and the more accurate) or lvq1")
	}
	return command
}

func (m *mapTrainer) registerGrid(flags *pflag.FlagSet) {
	c := &m.config
	flags.Func("grid", "the `size`: 10x10, 20 for a line, or 5x5x5 (default: about 5·√rows units)", func(text string) error {
		sizes, err := parseSizes(text)
		if len(sizes) == 1 {
			sizes = []int{1, sizes[0]}
		}
		if err != nil || len(sizes) > 3 {
			return errors.New("give one to three sizes of 1 or more, such as 10x10")
		}
		c.Grid.Rows, c.Grid.Columns = sizes[0], sizes[1]
		if len(sizes) == 3 && sizes[2] > 1 {
			c.Grid.Layers = sizes[2]
		}
		return nil
	})
	switchFlag(flags, &c.Grid.Hex, "lattice", "square", "hex", "`square` (the default, and the faster) or hex")
	flags.BoolVar(&c.Grid.Torus, "torus", false, "join opposite edges, for data that goes round, such as angles")
	flags.StringVar((*string)(&c.Kernel), "kernel", "", "the neighbourhood's `shape`: gaussian (the default) or bubble")
	scheduleFlag(flags, &c.Sigma, "sigma", "the neighbourhood's radius in grid units, `START:END`; a larger END is smoother, and 0 fits closest")
}

func (m *mapTrainer) registerTraining(flags *pflag.FlagSet) {
	c := &m.config
	epochsFlag(flags, &c.Epochs, stm.NoEpochs, "whole `passes` over the rows; 0 saves the start (default 20; at most 300 for batch k-means"+m.withEncoder("30, or what makes 1,000 to 30,000 steps")+")")
	flags.Func("layer", "a group of columns that counts by its weight (default 1), however many they are: `NAME=COLUMNS[:WEIGHT]`; may be repeated", func(text string) error {
		layer, err := parseLayer(text)
		c.Preparation.Layers = append(c.Preparation.Layers, layer)
		return err
	})
	flags.StringVar((*string)(&c.Metric), "metric", "", "`euclidean` (the default), manhattan, or cosine where only direction matters")
	flags.StringVar((*string)(&c.Mode), "mode", "", "`batch` (the default, and far faster) or online")
	countFlag(flags, &c.BatchSize, "batch-size", "`rows` in an online step (default 1; 100 for LVQ"+m.withEncoder("128")+")")
	scheduleFlag(flags, &c.Rate, "rate", "the online step's rate, `START:END`, or one number for a constant (default "+defaultRates[c.Kind]+m.withEncoder("0.003:0")+")")
	flags.Func("init", "the `start`: auto, pca, random, kmeans++, a saved map, or a file with a prototype a row", func(text string) error {
		switch start := stm.Start(text); start {
		case "auto":
		case stm.StartPCA, stm.StartRandom, stm.StartKMeansPlusPlus:
			c.Start = start
		default:
			if _, err := os.Stat(text); err != nil {
				return errors.New("there is no such file: give auto, pca, random, kmeans++ or a file")
			}
			m.startFile = text
		}
		return nil
	})
	countFlag(flags, &c.Restarts, "restarts", "train this `many` times and keep the least inertia (default 1)")
	flags.Func("tol", "stop when squared moves sum to this `share` of the variance, unless sigma or the rate changes; 0 runs until nothing moves (default 1e-4 for k-means)",
		func(text string) (err error) {
			c.Tolerance, err = strconv.ParseFloat(text, 64)
			if err != nil || c.Tolerance < 0 {
				return errors.New("give a number, 0 or more")
			}
			if c.Tolerance == 0 {
				c.Tolerance = stm.NoTolerance
			}
			return nil
		})
	flags.IntVar(&c.Refine, "refine", 0, "GLVQ `epochs` on a second copy of the prototypes, which then gives the labels; 5 is plenty")
	segmentFlags(flags, &c.Segments, &c.Linkage, &c.Connected, &c.Refits)
}

func (m *mapTrainer) validate(data read.Options) error {
	if data.Target != "" && (m.config.Kind == stm.LVQ || m.config.Refine > 0) {
		return stm.ErrTarget
	}
	return m.config.Validate()
}

func (m *mapTrainer) setClassWeights(text string) (err error) {
	m.config.ClassWeights, m.config.Balanced, err = parseClassWeights(text)
	return err
}

// categorical is none, since a label that was not named must not become a feature.
func (*mapTrainer) categorical() []string { return nil }

func (m *mapTrainer) needsMemory() wholeRowsNeed {
	setting := m.config.NeedsMemory()
	return wholeRowsNeed{setting, "train a batch map", setting != ""}
}

func (m *mapTrainer) fit(ctx context.Context, data *dataset.Large, device backend.Backend, finished func()) (view, model.Scores, error) {
	m.config.Backend = device
	m.config.StepProgress = m.showStep
	m.config.Progress = func(p stm.Progress) { m.showEpoch(p.Epoch, p.Epochs, data.Len(), p.Error) }
	fitted, scores, err := stm.FitAndScore(ctx, data, m.config, finished)
	if m.anchorsFile != "" && errors.Is(err, stm.ErrAnchor) {
		err = fmt.Errorf("%s: %w", m.anchorsFile, err)
	}
	return newMapView(fitted), model.MapScores(scores), err
}

func (m *mapTrainer) fitFold(ctx context.Context, data *dataset.Large, device backend.Backend) (model.Fitted, error) {
	config := m.config
	config.Backend = device
	config.Notice, config.Progress, config.StepProgress = nil, nil, nil
	config.Checkpoint, config.Resume = "", ""
	// No score of a fold depends on segments.
	config.Segments, config.Linkage, config.Connected = 0, "", false
	config.Assessed = nil
	config.ClassWeights = weightsForFold(config.ClassWeights, m.classes, data)
	return stm.FitLarge(ctx, data, config)
}
