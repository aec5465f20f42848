package read

import (
	"errors"
	"os"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// survey is what some rows hold in each feature, by its name. It settles which
// columns are categories. Where it can, it covers all the rows, so that neither the
// size of a part nor the order of the files makes a difference.
type survey map[string]*surveyedColumn

type surveyedColumn struct {
	seen sniff.Tally
	rows int
	// counts has how often each text comes. It is nil unless the column's cells were kept.
	counts   map[string]int
	admitted admission
}

// admission is the texts of a column that are counted one by one. Nil admits all.
type admission map[string]bool

// of pools at once a text that first comes after very many others, which bounds the memory.
func (a admission) of(text string) string {
	switch {
	case a == nil || a[text] || spelling.IsMissing(text):
	case len(a) < mostAdmitted:
		a[text] = true
	default:
		return dataset.OtherCategory
	}
	return text
}

// mostAdmitted leaves room under the limit for the pool, and for marks such as NA that turn out to be categories.
const mostAdmitted = input.MaxCategories - 100

func (s survey) add(c *contents) {
	for k, j := range c.features {
		column := s[c.Names[j]]
		if column == nil {
			column = &surveyedColumn{}
			s[c.Names[j]] = column
		}
		column.seen.Merge(&c.Tallies[k], column.rows)
		column.rows += c.Rows
		if c.found[j] {
			column.count(c.Texts[j])
		}
	}
}

func (column *surveyedColumn) count(cells []string) {
	if column.counts == nil {
		column.counts = map[string]int{}
		column.admitted = admission{}
	}
	for _, cell := range cells {
		column.counts[column.admitted.of(cell)]++
	}
}

// ofFound is nil unless column j is categorical although no option named it.
func (s survey) ofFound(c *contents, j int) *surveyedColumn {
	if !c.found[j] {
		return nil
	}
	return s[c.Names[j]]
}

// lateText lists the features that hold text although their first rows did not show it.
func (s survey) lateText(first *roles) (late []int) {
	for _, j := range first.features {
		if !first.categorical[j] && s[first.Names[j]].seen.HoldsText() {
			late = append(late, j)
		}
	}
	return late
}

// findings are what one reading of the data leaves for the next.
type findings struct {
	lateText []int
	// survey is set once it is final.
	survey survey
}

// errReadAgain ends a pass that has handed on no part, and has left its findings.
var errReadAgain = errors.New("the data must be read again")

// canReadAgain is false for a stream.
func canReadAgain(paths []string, o Options) bool {
	return !slices.ContainsFunc(append(slices.Clone(paths), o.LabelsFile), func(path string) bool {
		info, err := os.Stat(path)
		return path != "" && (path == "-" || err != nil || !info.Mode().IsRegular() && !info.IsDir())
	})
}

// surveyPart reports whether it has used the part up, since the survey goes on to the end of the data.
func (p *pass) surveyPart(c *contents) (used bool, err error) {
	if !p.options.findsCategories() || p.found.survey != nil {
		return false, nil
	}
	isFirst := len(p.surveying) == 0
	p.surveying.add(c)
	isAll := p.files == 1 && c.Rows == c.Total
	if !isFirst || !isAll && p.mayReadAgain && len(c.found) > 0 {
		return true, nil
	}
	return false, p.endSurvey()
}

// endSurvey makes the survey final, unless it lacks the cells of some text.
func (p *pass) endSurvey() error {
	late := p.surveying.lateText(p.roles)
	switch {
	case late == nil:
		p.found.survey = p.surveying
		p.surveying = nil
		return nil
	case p.mayReadAgain:
		p.found.lateText = append(p.found.lateText, late...)
		return errReadAgain
	}
	return &dataset.Error{File: p.firstFile, Row: -1, Problem: "the words in " + quote.List(p.roles.NamesOf(late)...) +
		" begin too far down for a stream, which can be read only once: give a file, or list each such column in " + option.Categorical + " or " + option.Ignore}
}
