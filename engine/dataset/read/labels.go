package read

import (
	"slices"

	"github.com/topolearn/topolearn/internal/quote"
	"github.com/topolearn/topolearn/internal/spelling"
)

// labelsOf returns each row's label, from wherever the options say it is.
func (in *input) labelsOf(c *contents, ids []string) ([]string, error) {
	labels := c.labels
	if c.label != none {
		labels = c.texts[c.label]
	}
	if path := in.options.LabelsFile; path != "" {
		var err error
		labels, err = withInput(path, Options{Encoding: in.options.Encoding}, func(file *input) ([]string, error) {
			return file.readLabels(c.rows, ids)
		})
		if err != nil {
			return nil, err
		}
		if len(labels) != c.rows {
			return nil, in.errorf(0, "there are %d rows but %s has %d labels: give one label for each row", c.rows, path, len(labels))
		}
	}
	if !in.options.ExactLabels {
		labels = in.tidyLabels(labels)
	}
	classes := map[string]bool{}
	for _, label := range labels {
		if classes[label] = true; len(classes) > maxClasses {
			return nil, in.errorf(0, "there are more than the limit of %d classes: is the label column an id or a measurement?", maxClasses)
		}
	}
	return labels, nil
}

func (in *input) tidyLabels(labels []string) []string {
	labels = spelling.Unify(labels, func(spellings []string) {
		in.noticef("the labels %s are taken as one class; --exact-labels keeps them apart", quote.List(spellings...))
	})
	var marks []string
	for i, label := range labels {
		if label != "" && isMissing(label) {
			if labels[i] = ""; !slices.Contains(marks, label) {
				marks = append(marks, label)
			}
		}
	}
	if marks != nil {
		in.noticef("rows labelled %s are taken as unlabelled; --exact-labels makes that a class", quote.List(marks...))
	}
	return labels
}
