package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// labeller gives the labels of a pass's parts one spelling, and counts the classes.
type labeller struct {
	// file is nil unless the labels have a file of their own.
	file      *format.Labels
	spellings *spelling.Vocabulary
	classes   map[string]bool
}

// of returns each row's label, from wherever the options say it is.
func (l labeller) of(c *contents, ids []string) ([]string, error) {
	labels := c.Labels
	if c.Label != sniff.None {
		labels = c.Texts[c.Label]
	}
	if l.file != nil {
		var err error
		if labels, err = l.file.Of(c.in, c.Part, ids); err != nil {
			return nil, err
		}
	}
	if !c.options.ExactLabels {
		labels = l.tidy(c.in, labels)
	}
	for _, label := range labels {
		if label != "" && !l.classes[label] {
			l.classes[label] = true
			if len(l.classes) > input.MaxClasses {
				return nil, c.in.Errorf(0, "there are more than the limit of %d classes: is the label column an id or a measurement?", input.MaxClasses)
			}
		}
	}
	return labels, nil
}

func (l labeller) tidy(in *input.File, labels []string) []string {
	labels = l.spellings.Unify(labels, func(spellings []string) {
		in.Noticef("the labels %s are taken as one class; "+option.ExactLabels+" keeps them apart", quote.List(spellings...))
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
	if marks != nil {
		in.NoticeOnce("unlabelled", "rows labelled %s are taken as unlabelled; "+option.ExactLabels+" makes that a class", quote.List(marks...))
	}
	return labels
}
