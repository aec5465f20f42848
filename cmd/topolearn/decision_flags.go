package main

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
)

// decisionFlags say how a model's outputs become answers and scores.
type decisionFlags struct{ smnn.Decision }

func (d *decisionFlags) register(flags *pflag.FlagSet) {
	d.registerPositive(flags)
	flags.Func("threshold", "give a row the positive class if its `probability` of that is at least this, and else the likeliest of the rest", func(text string) (err error) {
		d.Threshold, err = strconv.ParseFloat(text, 64)
		if err != nil || d.Threshold == 0 || d.Validate() != nil {
			return errors.New("give a probability above 0 and up to 1, such as 0.3")
		}
		return nil
	})
	flags.Func("coverage", "for a target, the `share` of new rows that should lie from low to high (default 0.9)", func(text string) (err error) {
		d.Coverage, err = strconv.ParseFloat(text, 64)
		if err != nil || d.Coverage == 0 || d.Validate() != nil {
			return errors.New("give a share above 0 and under 1, such as 0.95")
		}
		return nil
	})
}

func (d *decisionFlags) registerPositive(flags *pflag.FlagSet) {
	flags.StringVar(&d.Positive, "positive", "", "the `class` that an SMNN is to detect, against all the rest (default: the rarer of two in training)")
}

// apply refuses flags that do not suit the model.
func (d *decisionFlags) apply(m model.Fitted) (view, error) {
	decided, err := model.With(model.Of(m), d.Decision)
	if err != nil {
		return nil, wrongCall{err}
	}
	return viewOf(decided), nil
}

func (d *decisionFlags) applyToPicture(m figure.Model, kind figure.Kind) (figure.Model, error) {
	if d.Positive != "" && kind != figure.ROC && kind != figure.Calibration {
		return nil, wrongCallf("--positive works only with --kind roc or calibration")
	}
	return d.apply(m)
}

func (d *decisionFlags) loadModel(path string) (view, error) {
	m, err := loadModel(path)
	if err != nil {
		return nil, err
	}
	return d.apply(m)
}
