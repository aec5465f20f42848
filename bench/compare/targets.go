//go:build linux

package main

import (
	"errors"
	"fmt"
)

// targets is what `make release-check` asks of a comparison. A zero asks nothing.
type targets struct {
	// fit and job are how many times as fast we must be, at training and at the whole job.
	fit, job float64
	// megabytes limits our peak memory.
	megabytes float64
	// operations is what a plain search would do, and shareOfPeak how near to the
	// processor's FMA peak that must bring us.
	operations, shareOfPeak float64
}

// misses returns an error for each target that is missed or has no result.
func (kept results) misses(judged []workload) error {
	var all []error
	for _, w := range judged {
		for _, c := range w.comparisons {
			o, found := kept[w.name].outcome(c)
			if !found {
				all = append(all, fmt.Errorf("%s: there is no result", c.title))
				continue
			}
			all = append(all, o.misses()...)
		}
	}
	return errors.Join(all...)
}

func (o outcome) misses() (all []error) {
	// The tests are written so that NaN misses.
	atLeast := func(what string, got, target float64) {
		if target > 0 && !(got >= target) {
			all = append(all, fmt.Errorf("%s: %s is %.3g, under the target of %g", o.title, what, got, target))
		}
	}
	atLeast("the fit's ratio", o.ratio(), o.fit)
	atLeast("the whole job's ratio", o.jobRatio(), o.job)
	atLeast("the share of the FMA peak", o.operations/o.our.best()/(1e9*o.peakGFLOPS), o.shareOfPeak)
	if o.megabytes > 0 && !(o.our.Megabytes < o.megabytes) {
		all = append(all, fmt.Errorf("%s: the peak memory is %.0f MB, over the target of %g", o.title, o.our.Megabytes, o.megabytes))
	}
	return all
}
