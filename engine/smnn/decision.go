package smnn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// DefaultCoverage is the share of new rows that an interval holds, unless a Decision gives another.
const DefaultCoverage = 0.9

// Decision says how a model's outputs become answers and scores. Zero values are the defaults.
type Decision struct {
	// Positive is the class to detect, against all the rest. Of two classes, the default
	// is the rarer in training, or the second if they tie. More classes have no default.
	Positive string
	// Threshold, up to 1, gives a row the positive class if its probability of that is at
	// least so high, and otherwise the likeliest of the rest. By default a row gets the likeliest of all.
	Threshold float64
	// Coverage, for a target, is the share of new rows that should lie from Low to High. It is under 1.
	Coverage float64
}

// Validate reports what is wrong whatever the model. With calls it.
func (d Decision) Validate() error {
	switch {
	case !(d.Threshold >= 0 && d.Threshold <= 1):
		return fmt.Errorf(option.Threshold+" is %g: give a probability above 0 and up to 1, such as 0.3", d.Threshold)
	case !(d.Coverage >= 0 && d.Coverage < 1):
		return fmt.Errorf(option.Coverage+" is %g: give a share above 0 and under 1, such as 0.95", d.Coverage)
	}
	return nil
}

// With returns the same network under another Decision, which is not saved with it.
func (m *Model) With(decision Decision) (*Model, error) {
	if err := m.checkDecision(decision); err != nil {
		return nil, err
	}
	classes := m.trainedClasses()
	if decision.Positive != "" {
		class, found := spelling.NewIndex(classes).Find(decision.Positive)
		if !found {
			return nil, fmt.Errorf(option.Positive+": the model has no class %q: use %s", decision.Positive, quote.List(classes...))
		}
		decision.Positive = classes[class]
	}
	decided := *m
	decided.decision = decision
	// The default is settled here, and not again for each row.
	decided.decision.Positive = decided.Positive()
	return &decided, nil
}

func (m *Model) checkDecision(d Decision) error {
	classes := len(m.trainedClasses())
	switch {
	case m.Regresses() && d.Threshold != 0:
		return errors.New(option.Threshold + " is for classes, and this model predicts a number: leave it out")
	case m.Regresses() && d.Positive != "":
		return errors.New(option.Positive + " is for classes, and this model predicts a number: leave it out")
	case !m.Regresses() && d.Coverage != 0:
		return errors.New(option.Coverage + " is for the interval round a predicted number, and this model predicts classes: leave it out")
	case d.Threshold != 0 && d.Positive == "" && classes != 2:
		return fmt.Errorf(option.Threshold+" is for one class, and the model has %d: name it with "+option.Positive, classes)
	}
	return d.Validate()
}

// Positive returns the class that thresholds and [Scores.Detection] are about, or "" if there is none.
func (m *Model) Positive() string {
	classes := m.trainedClasses()
	if m.decision.Positive != "" || len(classes) != 2 {
		return m.decision.Positive
	}
	if shares := m.trainingShares(); shares[0] < shares[1] {
		return classes[0]
	}
	return classes[1]
}

// trainedClasses lacks the Fixed method's Unknown.
func (m *Model) trainedClasses() []string {
	classes := m.description.Classes
	if m.description.Settings.Method == Fixed {
		return classes[:len(classes)-1]
	}
	return classes
}

// decide returns a row's class, given the likeliest one.
func (m *Model) decide(likeliest int, probabilities []float64) int {
	if m.decision.Threshold == 0 {
		return likeliest
	}
	positive := slices.Index(m.description.Classes, m.decision.Positive)
	if probabilities[positive] >= m.decision.Threshold {
		return positive
	}
	best := -1
	for class, probability := range probabilities {
		if class != positive && (best < 0 || probability > probabilities[best]) {
			best = class
		}
	}
	return best
}
