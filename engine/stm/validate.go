package stm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/internal/setting"
)

// Validate reports settings that are wrong whatever the data. Fit calls it.
func (c Config) Validate() error {
	return cmp.Or(
		setting.OneOf("kind", c.Kind, KMeans, SOM, STM, LVQ),
		setting.OneOf("metric", c.Metric, Euclidean, Cosine, Manhattan),
		c.classWeights().Validate(),
		setting.OneOf("mode", c.Mode, Batch, Online),
		setting.OneOf("kernel", c.Kernel, Gaussian, Bubble),
		setting.OneOf("start", c.Start, StartRandom, StartPCA, StartKMeansPlusPlus, StartGiven),
		setting.OneOf("rule", c.Rule, GLVQ, LVQ1),
		c.validateNumbers(),
		c.validateEncoder(),
		c.validateCombination(),
		c.validateGrid(),
		c.validateSegments(),
	)
}

func (c Config) validateNumbers() error {
	type number struct {
		name  string
		value float64
	}
	numbers := []number{
		{"batch size", float64(c.BatchSize)}, {"number of restarts", float64(c.Restarts)},
		{"number of refining epochs", float64(c.Refine)},
		{"anchors' sigma", c.AnchorSigma},
	}
	if c.Units != Auto {
		numbers = append(numbers, number{"number of units", float64(c.Units)})
	}
	if c.Segments != Auto {
		numbers = append(numbers, number{"number of segments", float64(c.Segments)})
	}
	if c.Epochs != NoEpochs {
		numbers = append(numbers, number{"number of epochs", float64(c.Epochs)})
	}
	if c.Tolerance != NoTolerance {
		numbers = append(numbers, number{"tolerance", c.Tolerance})
	}
	if c.Sigma != nil {
		numbers = append(numbers, number{"sigma", c.Sigma.Start}, number{"sigma", c.Sigma.End})
	}
	if c.Rate != nil {
		numbers = append(numbers, number{"rate", c.Rate.Start}, number{"rate", c.Rate.End})
	}
	for _, n := range numbers {
		if err := setting.Within(n.name, n.value, math.MaxInt32); err != nil {
			return err
		}
	}
	if c.Units > mostUnits {
		return fmt.Errorf("%d units are past the limit of %d", c.Units, mostUnits)
	}
	return nil
}

func (c Config) onGrid() bool { return c.Kind != KMeans && c.Kind != LVQ }

func (c Config) validateCombination() error {
	switch {
	case !c.onGrid() && (c.Grid != Grid{} || c.Sigma != nil || c.Kernel != "" || c.Start == StartPCA):
		return fmt.Errorf("%s has no grid, so no sigma, kernel or PCA start: give it a number of units, or train a SOM", c.Kind)
	case c.onGrid() && c.Units != 0 && c.Units != c.Grid.Units():
		return errors.New("a SOM or STM takes its number of units from its grid: size the grid instead")
	case c.Kind != "" && c.Kind != STM && (c.Anchors != nil || c.AnchorSigma != 0 || c.WinnerInClass):
		return fmt.Errorf("%s has no anchors: train an STM", c.Kind)
	case c.Metric != "" && c.Metric != Euclidean && len(c.Preparation.Layers) > 0:
		return fmt.Errorf("layers share out a squared Euclidean distance, and %s has no such parts: drop one of them", c.Metric)
	case c.Kind != LVQ && c.Rule != "":
		return errors.New("only LVQ has a rule")
	case c.Kind == LVQ && c.Mode == Batch:
		return errors.New("LVQ has no batch step: use the online mode, with a large batch size if you like")
	case c.Mode == Batch && (c.BatchSize != 0 || c.Rate != nil):
		return errors.New("the batch mode has no rate or batch size: drop them, or use the online mode")
	case c.Start == StartGiven && c.Prototypes == nil, c.Start != "" && c.Start != StartGiven && c.Prototypes != nil:
		return errors.New("give either starting prototypes or another kind of start")
	}
	return nil
}

func (c Config) validateGrid() error {
	if c.Grid.Rows == 0 && c.Grid.Columns == 0 && c.Grid.Layers == 0 {
		return nil
	}
	return c.Grid.validate()
}
