package main

import (
	"fmt"
	"math"
	"slices"
)

// figures is a side's scores on the held-out rows, and its time. The same code scores both sides.
type figures struct{ accuracy, logLoss, r2, seconds float64 }

// best checks every run's answers, and only then takes the fastest.
func (t table) best(runs []run) (best figures, err error) {
	for k, r := range runs {
		f, err := t.score(r)
		if err != nil {
			return best, err
		}
		if k == 0 || f.seconds < best.seconds {
			best = f
		}
	}
	return best, nil
}

func (t table) score(r run) (figures, error) {
	if len(r.Answers) != t.held.Len() {
		return figures{}, fmt.Errorf("there are %d answers for %d rows", len(r.Answers), t.held.Len())
	}
	if i := slices.IndexFunc(r.Answers, func(answer []float64) bool { return len(answer) != max(len(r.Classes), 1) }); i >= 0 {
		return figures{}, fmt.Errorf("held-out row %d has no whole answer", i)
	}
	if t.regresses() {
		return t.scoreNumbers(r)
	}
	return t.scoreClasses(r)
}

func (t table) scoreNumbers(r run) (figures, error) {
	targets := t.held.TargetValues()
	var mean, missed, spread float64
	for _, target := range targets {
		mean += target / float64(len(targets))
	}
	for i, target := range targets {
		missed += (r.Answers[i][0] - target) * (r.Answers[i][0] - target)
		spread += (mean - target) * (mean - target)
	}
	f := figures{r2: 1 - missed/spread, seconds: r.Seconds}
	if !(f.r2 > 0) {
		return f, fmt.Errorf("an R² of %.4f is no better than answering the mean", f.r2)
	}
	return f, nil
}

func (t table) scoreClasses(r run) (figures, error) {
	const leastProbability, rounding = 1e-15, 1e-6
	f := figures{seconds: r.Seconds}
	rows := float64(len(r.Answers))
	for i, probabilities := range r.Answers {
		total := 0.0
		for _, p := range probabilities {
			total += p
		}
		if !(math.Abs(total-1) < rounding) || slices.Min(probabilities) < 0 {
			return f, fmt.Errorf("held-out row %d has the probabilities %v", i, probabilities)
		}
		label := t.held.Label(i)
		class := slices.Index(r.Classes, label)
		if class < 0 {
			return f, fmt.Errorf("the class %q has no probability", label)
		}
		if class == slices.Index(probabilities, slices.Max(probabilities)) {
			f.accuracy += 1 / rows
		}
		f.logLoss -= math.Log(max(probabilities[class], leastProbability)) / rows
	}
	// A side may lose to the classes' shares on a hard table, but not to a blind guess.
	if blind := math.Log(float64(len(r.Classes))); !(f.logLoss < blind) {
		return f, fmt.Errorf("a log loss of %.4f is no better than a blind guess's %.4f", f.logLoss, blind)
	}
	return f, nil
}
