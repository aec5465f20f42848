package figure

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// pageReasons has the largest of a row's reasons. With Base and Rest they add up to its answer.
type pageReasons struct {
	Base    float64 `json:"base"`
	Columns []int   `json:"columns"`
	Effects numbers `json:"effects"`
	Rest    float64 `json:"rest"`
}

// importanceTable is the columns that matter, the largest first.
type importanceTable struct {
	Meaning string
	Largest float64
	Lines   []importanceLine
}

type importanceLine struct {
	Name, Text string
	Effect     float64
}

// affordableReasons is the number of rows whose reasons take about ten seconds of one core. It
// comes from a count of the work and not from a clock, so that a page is always the same.
// It is 0 for images and very wide rows, where a single column tells a reader nothing.
func affordableReasons(model *smnn.Model) int {
	const budget, solving, mostColumns, fewestRows = 1e8, 2000, 256, 20
	features := len(model.Features())
	work := float64(features) * float64(model.Vertices()+solving)
	switch local := model.Settings().Method == smnn.Local; {
	case local && features <= 11:
		// A tree finds the vertices, however many they are.
		work = min(work, 50*solving)
	case !local:
		// The walk to a simplex slows down quickly as features are added.
		work *= float64(features)
	}
	schema := model.Schema()
	if schema.ImageShape != nil || len(schema.Columns) > mostColumns || budget/work < fewestRows {
		return 0
	}
	return int(budget / work)
}

// addReasons gives reasons to the first of the mistakes and the first of the other answers, and says how many have them.
func (page *networkPage) addReasons(ctx context.Context, data *dataset.Dataset, options ReportOptions) (words string, err error) {
	answers := page.Answers
	allowance := min(len(answers), affordableReasons(page.model))
	if allowance == 0 {
		return "", nil
	}
	mistakes := slices.IndexFunc(answers, func(a pageAnswer) bool { return !a.Wrong })
	if mistakes < 0 {
		mistakes = len(answers)
	}
	ofMistakes := min(mistakes, max(allowance/2, allowance-(len(answers)-mistakes)))
	var chosen, rows []int
	for k, answer := range answers {
		if k < ofMistakes || k >= mistakes && len(chosen) < allowance {
			chosen = append(chosen, k)
			rows = append(rows, answer.index)
		}
	}
	part, err := data.Subset(rows)
	if err != nil {
		return "", err
	}
	all, err := page.model.Reasons(ctx, part, smnn.ReasonOptions{Samples: smnn.QuickSamples, Backend: options.Backend})
	if err != nil {
		return "", err
	}
	for k, reasons := range all {
		answers[chosen[k]].Reasons = newPageReasons(reasons, page.model.Schema().Names())
	}
	if allowance < len(answers) {
		words = fmt.Sprintf(" Reasons by column take time, so only %s have them.", counted(allowance, "row"))
	}
	return words, nil
}

func newPageReasons(reasons smnn.Reasons, names []string) *pageReasons {
	const most = 10
	page := &pageReasons{Base: reasons.Base}
	for k, reason := range reasons.Columns {
		if k >= most {
			page.Rest += reason.Effect
			continue
		}
		page.Columns = append(page.Columns, slices.Index(names, reason.Column.Name))
		page.Effects = append(page.Effects, reason.Effect)
	}
	return page
}

// newImportanceTable is nil for a model that gets no reasons, or if too few rows stand behind it.
func newImportanceTable(ctx context.Context, model *smnn.Model, options ReportOptions, redaction *redaction) (*importanceTable, error) {
	if affordableReasons(model) == 0 || redaction.hides(model.Vertices()) {
		return nil, nil
	}
	importance, err := model.Importance(ctx, options.Data, smnn.ReasonOptions{Backend: options.Backend})
	if err != nil || redaction.hides(importance.Rows) {
		return nil, err
	}
	shown := mostImportantColumns(model, importance, options.Data, redaction)
	table := &importanceTable{Meaning: shown.caption, Largest: shown.columns[0].Effect}
	for _, column := range shown.columns {
		table.Lines = append(table.Lines, importanceLine{column.Name, number(column.Effect), column.Effect})
	}
	return table, nil
}
