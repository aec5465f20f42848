package read

import (
	"io"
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
		labels, err = withFile(path, func(r io.Reader, name string) ([]string, error) {
			file, err := newInput(r, name, Options{Encoding: in.options.Encoding})
			if err != nil {
				return nil, err
			}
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

// readLabels reads a file that should hold a label for each of so many rows.
func (in *input) readLabels(rows int, ids []string) ([]string, error) {
	if !in.isIDX() {
		return in.readLabelLines(rows, ids)
	}
	a, err := in.readIDX()
	if err != nil {
		return nil, err
	}
	return in.arrayLabels(a)
}

func (in *input) arrayLabels(a *array) ([]string, error) {
	if len(a.names) != 1 {
		return nil, in.errorf(0, "each row has %d values: give a file with one label for each row", len(a.names))
	}
	return a.columnText(0), nil
}

// readLabelLines reads a label a line, perhaps after a key, and perhaps under a header.
func (in *input) readLabelLines(rows int, ids []string) ([]string, error) {
	text, err := in.records()
	if err != nil {
		return nil, err
	}
	s := findSeparator(text.ahead)
	var keys, labels []string
	for r, ok := text.next(); ok; r, ok = text.next() {
		if isComment(r.text) && labels == nil {
			continue
		}
		cells := s.split(nil, r.text)
		if filledWidth(cells) > 2 {
			return nil, in.errorf(r.line, "the line has %d cells: give a label on each line, alone or after its row's id", len(cells))
		}
		keys, labels = append(keys, cellText(cells[0])), append(labels, cellText(cells[min(1, len(cells)-1)]))
	}
	if len(labels) == rows+1 {
		keys, labels = keys[1:], labels[1:]
	}
	return inOrderOf(ids, keys, labels), text.err()
}

// inOrderOf puts keyed labels in the order of the rows, if the keys are their ids.
func inOrderOf(ids, keys, labels []string) []string {
	byKey := map[string]string{}
	for i, key := range keys {
		byKey[key] = labels[i]
	}
	if len(byKey) != len(labels) || len(ids) != len(labels) {
		return labels
	}
	ordered := make([]string, len(ids))
	for i, id := range ids {
		var known bool
		if ordered[i], known = byKey[id]; !known {
			return labels
		}
	}
	return ordered
}
