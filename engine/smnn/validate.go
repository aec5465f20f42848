package smnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/internal/setting"
)

// Validate reports settings that are wrong whatever the data. Fit calls it.
func (c Config) Validate() error {
	return cmp.Or(c.validateSaved(), c.Support.validateSource())
}

// validateSaved checks the settings that a model's file holds.
func (c Config) validateSaved() error {
	return cmp.Or(
		setting.OneOf("method", c.Method, Local, Paper, Fixed),
		setting.OneOf("support", c.Support.Rule, SupportAuto, SupportAll, SupportMedoids, SupportNet, SupportRandom, SupportBoundary, SupportGiven, SupportMap),
		c.validateNumbers(),
		c.validateCombination(),
		c.Support.validateSize(),
	)
}

func (c Config) validateNumbers() error {
	err := cmp.Or(
		setting.Within("radius", c.Radius, largestFeature),
		setting.Within("batch size", float64(c.BatchSize), math.MaxInt32),
		setting.Within("support's size", float64(c.Support.Count), math.MaxInt32),
		setting.Within("support's share of the rows", c.Support.Share, 1),
		setting.Within("net's spacing", c.Support.Epsilon, largestFeature),
	)
	if c.Epochs != NoEpochs {
		err = cmp.Or(err, setting.Within("number of epochs", float64(c.Epochs), math.MaxInt32))
	}
	if c.Locality != nil {
		err = cmp.Or(err, setting.Within("locality", *c.Locality, 1e6))
	}
	if c.Rate != nil {
		err = cmp.Or(err, setting.Within("rate", c.Rate.Start, 1e6), setting.Within("rate", c.Rate.End, 1e6))
	}
	return err
}

func (c Config) validateCombination() error {
	local := c.Method == "" || c.Method == Local
	if err := c.classWeights().Validate(); err != nil {
		return err
	}
	switch {
	case !local && c.Locality != nil:
		return fmt.Errorf("the %s method has no locality: drop it, or use the local method", c.Method)
	case local && c.Radius != 0:
		return errors.New("the local method has no sphere, so no radius: drop it, or use the paper method")
	case c.Method == Fixed && (c.Epochs > 0 || c.Rate != nil || c.BatchSize != 0):
		return errors.New("the fixed method is not trained: drop the epochs, rate and batch size, or use another method")
	}
	return nil
}

func (s Support) validateSize() error {
	sized := s.Rule == SupportMedoids || s.Rule == SupportRandom
	switch {
	case s.Count != 0 && s.Share != 0:
		return errors.New("give the support either a count or a share of the rows")
	case !sized && (s.Count != 0 || s.Share != 0):
		return errors.New("only a support of medoids or random rows takes a size")
	case (s.Rule == SupportNet) != (s.Epsilon > 0):
		return errors.New("a net, and no other support, needs a spacing above 0, such as net:0.5")
	}
	return nil
}

func (s Support) validateSource() error {
	if rule := s.rule(); (rule == SupportGiven) != (s.Rows != nil) || (rule == SupportMap) != (s.Map != nil) {
		return errors.New("give the support just one of a rule, rows of your own and a map")
	}
	return nil
}

func (s Support) rule() SupportRule {
	switch {
	case s.Rule != "":
		return s.Rule
	case s.Rows != nil:
		return SupportGiven
	case s.Map != nil:
		return SupportMap
	}
	return SupportAuto
}
