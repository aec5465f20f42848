package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// labelsOf returns each row's label, from wherever the options say it is.
func (in *input) labelsOf(c *contents, ids []string) ([]string, error) {
	labels := c.labels
	if c.label != none {
		labels = c.texts[c.label]
	}
	if file := in.pass.labelsFile; file != nil {
		var err error
		if labels, err = file.labelsOf(in, c, ids); err != nil {
			return nil, err
		}
	}
	if !in.options.ExactLabels {
		labels = in.tidyLabels(labels)
	}
	for _, label := range labels {
		if label != "" && !in.pass.classes[label] {
			in.pass.classes[label] = true
			if len(in.pass.classes) > maxClasses {
				return nil, in.errorf(0, "there are more than the limit of %d classes: is the label column an id or a measurement?", maxClasses)
			}
		}
	}
	return labels, nil
}

func (in *input) tidyLabels(labels []string) []string {
	labels = in.pass.labels.Unify(labels, func(spellings []string) {
		in.noticef("the labels %s are taken as one class; "+option.ExactLabels+" keeps them apart", quote.List(spellings...))
	})
	var marks []string
	for i, label := range labels {
		if label != "" && spelling.IsMissing(label) {
			labels[i] = ""
			if !slices.Contains(marks, label) {
				marks = append(marks, label)
			}
		}
	}
	if marks != nil && in.pass.isFirst("unlabelled") {
		in.noticef("rows labelled %s are taken as unlabelled; "+option.ExactLabels+" makes that a class", quote.List(marks...))
	}
	return labels
}
