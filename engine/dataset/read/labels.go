package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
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
	file *format.Labels
	gaps gapFinder
	// spellings is made for the first part, which settles whether it is cased.
	spellings *spelling.Vocabulary
	cased     bool
	classes   map[string]bool
}

// of returns each row's label, from wherever the options say it is.
func (l *labeller) of(c *contents, ids []string) ([]string, error) {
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
	labels = l.withoutMarks(c, labels)
	if l.spellings == nil {
		l.begin(c, labels)
	}
	if !c.options.ExactLabels {
		labels = l.unify(c, labels)
	}
	for _, label := range labels {
		if label != "" && !l.classes[label] {
			l.classes[label] = true
			if len(l.classes) > input.MaxClasses {
				return nil, c.in.Errorf(0, "there are more than the limit of %d classes: if the labels are a measurement, give the column to "+option.Target+"; if they are ids, give them to "+option.ID, input.MaxClasses)
			}
		}
	}
	return labels, nil
}

// withoutMarks empties the labels that mark an unlabelled row.
func (l *labeller) withoutMarks(c *contents, labels []string) []string {
	if c.options.ExactLabels && c.options.MissingValues == nil {
		return labels
	}
	rules := textRules{column: "the labels", literal: c.options.ExactLabels, hasNulls: c.HasNulls && l.file == nil, ofLabels: true}
	// A 0 that stands for no measurement is still a class.
	rules.isMarker = func(label string) bool { return c.markers.HasWord([]byte(label)) }
	if like := c.options.Like; like != nil {
		rules.known = like.Classes
	}
	labels = slices.Clone(labels)
	if marks := l.gaps.blank(c.in, labels, rules); marks != nil {
		c.in.NoticeOnce("unlabelled", "rows labelled %s are taken as unlabelled; "+option.ExactLabels+" makes that a class", quote.List(marks...))
	}
	return labels
}

func (l *labeller) begin(c *contents, labels []string) {
	switch o := c.options; {
	case o.ExactLabels || o.MergeLabels:
	case o.Like != nil:
		l.cased = spelling.DifferInCase(o.Like.Classes)
	default:
		cases := spelling.JudgeCases(spelling.Count(labels))
		l.cased = cases.Matter
		if l.cased {
			c.in.Noticef("letter case tells the labels %s apart; "+option.MergeLabels+" ignores it", quote.List(cases.Doubtful...))
		}
	}
	l.spellings = spelling.NewVocabulary()
	if l.cased {
		l.spellings = spelling.NewCasedVocabulary()
	}
}

func (l *labeller) unify(c *contents, labels []string) []string {
	var merged [][]string
	labels = l.spellings.Unify(labels, func(spellings []string) { merged = append(merged, spellings) })
	// Labels in doubt end in an error, which a notice would contradict.
	if merged != nil && l.checkCases(c.in.Name, c.options) != nil {
		return labels
	}
	for _, spellings := range merged {
		c.in.Noticef("the labels %s are taken as one class; "+option.ExactLabels+" keeps them apart", quote.List(spellings...))
	}
	return labels
}

// checkCases refuses training labels that were merged although their cases may tell them apart.
func (l *labeller) checkCases(file string, o Options) error {
	if l.spellings == nil || l.cased || o.MergeLabels || o.Like != nil {
		return nil
	}
	doubtful := spelling.JudgeCases(l.spellings.Counts()).Doubtful
	if doubtful == nil {
		return nil
	}
	return &dataset.Error{File: file, Row: -1, Problem: "the labels " + quote.List(doubtful...) + " differ only in letter case, and each is common: give " +
		option.ExactLabels + " if they are different classes, or " + option.MergeLabels + " if they are not"}
}
