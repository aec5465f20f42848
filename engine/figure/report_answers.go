package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn"
)

// networkPage is what page/network.js works on.
type networkPage struct {
	pageSchema
	Classes  []string     `json:"classes"`
	Colours  []string     `json:"colours"`
	Answers  []pageAnswer `json:"answers"`
	Vertices []pageRow    `json:"vertices"`
	// Detections holds the most trustworthy first.
	Detections []pageDetection `json:"detections"`
	// listed finds a vertex in Vertices by its name.
	listed map[string]int
	model  *smnn.Model
}

// pageAnswer is an explanation, for the likeliest classes and the row's own.
type pageAnswer struct {
	pageRow
	// Number is set for a target, which then stands as the one class.
	Number        *pageNumber  `json:"number,omitempty"`
	Wrong         bool         `json:"wrong"`
	Classes       []int        `json:"classes"`
	Probabilities []float64    `json:"probabilities"`
	Logits        []float64    `json:"logits"`
	Residual      float64      `json:"residual"`
	Percentile    float64      `json:"percentile"`
	Unusual       bool         `json:"unusual"`
	Shares        []pageShare  `json:"shares"`
	Reasons       *pageReasons `json:"reasons,omitempty"`
	// index is the row's in the data.
	index int
}

type pageShare struct {
	Vertex       int       `json:"vertex"`
	Coordinate   float64   `json:"coordinate"`
	Contribution []float64 `json:"contribution"`
	Like         []string  `json:"like,omitempty"`
	Unlike       []string  `json:"unlike,omitempty"`
}

// pageNumber is the answer of a model with a target.
type pageNumber struct {
	Prediction float64 `json:"prediction"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
}

func newNetworkPage(model *smnn.Model) *networkPage {
	var some [][]float64
	for _, index := range sampled(model.Vertices(), 200) {
		if vertex := model.Vertex(index); vertex.Row >= 0 {
			some = append(some, vertex.Values)
		}
	}
	page := &networkPage{pageSchema: newPageSchema(model.Schema(), some...), listed: map[string]int{}, model: model, Classes: model.Classes()}
	if model.Regresses() {
		page.Classes = []string{targetName(model)}
	}
	page.Colours = cssColours(len(page.Classes), categoryColour)
	return page
}

// isWrong reports whether row i has another label than its answer, or a target that its interval misses.
func (r scoredRows) isWrong(i int) bool {
	p := r.predictions[i]
	if r.model.Regresses() {
		target := ownOr(r.data.TargetValues(), i, p.Value)
		return target < p.Low || target > p.High
	}
	return r.data.Class(i) >= 0 && r.data.Label(i) != p.Label
}

// byInterest returns the mistakes, the worst first, and the other rows, the least sure first.
func (r scoredRows) byInterest() (mistakes, others []int) {
	for i, p := range r.predictions {
		switch {
		case p.Skipped:
		case r.isWrong(i):
			mistakes = append(mistakes, i)
		default:
			others = append(others, i)
		}
	}
	sureness := func(i int) float64 { return r.predictions[i].Probabilities[r.predictions[i].Class] }
	badness := sureness
	if r.model.Regresses() {
		sureness = func(i int) float64 { return r.predictions[i].Low - r.predictions[i].High }
		badness = func(i int) float64 { return math.Abs(r.data.TargetValues()[i] - r.predictions[i].Value) }
	}
	slices.SortStableFunc(mistakes, func(a, b int) int { return cmp.Compare(badness(b), badness(a)) })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(sureness(a), sureness(b)) })
	return mistakes, others
}

// briefAnswer is all that the roster says of row i: its class and that one's percentage, or its number and interval.
func (r scoredRows) briefAnswer(i int) []float64 {
	p := r.predictions[i]
	if !r.model.Regresses() {
		return []float64{float64(p.Class), math.Round(100 * p.Probabilities[p.Class])}
	}
	answer := []float64{p.Value, p.Low, p.High}
	if p.High > p.Low {
		// Digits past a hundredth of the interval tell a reader nothing, and take most of the room.
		step := math.Pow10(int(math.Floor(math.Log10(p.High-p.Low))) - 2)
		for k, value := range answer {
			answer[k] = math.Round(value/step) * step
		}
	}
	return answer
}

// explainRows explains the worst mistakes and the least sure answers, lists the rest in the roster, and says what it took.
func (page *networkPage) explainRows(ctx context.Context, rows scoredRows, options ReportOptions) (words string, err error) {
	page.showTexts(rows.data)
	mistakes, others := rows.byInterest()
	var taken [2]int
	for k, some := range [][]int{mistakes, others} {
		if taken[k], err = page.explain(ctx, rows, some, options); err != nil {
			return "", err
		}
	}
	reasons, err := page.addReasons(ctx, rows.data, options)
	if err != nil {
		return "", err
	}
	source := sourceName(rows.data)
	if len(page.Answers) == len(mistakes)+len(others) {
		return fmt.Sprintf("The page explains all %s of %s: the mistakes first, then the rest from the least sure.%s", counted(len(page.Answers), "row"), source, reasons), nil
	}
	held := slices.Concat(mistakes[:taken[0]], others[:taken[1]])
	rest := unheld(rows.data.Len(), held, func(i int) bool { return rows.predictions[i].Skipped })
	page.Roster, words, err = page.newRoster(encodedSize(page), rows.data, rest, rows.briefAnswer)
	return fmt.Sprintf("The page explains a sample of %s: %s of its %s, the worst first, and the least sure %s of its %s.%s%s Scores use every row.",
		source, count(taken[0]), counted(len(mistakes), "mistake"), count(taken[1]), counted(len(others), "other row"), reasons, words), err
}

// explain adds some rows, in order, while they fit in its allowance, and counts them.
func (page *networkPage) explain(ctx context.Context, rows scoredRows, indices []int, options ReportOptions) (taken int, err error) {
	const mostRows, mostBytes, atATime = 1000, 3 << 19, 50
	bytes := 0
	for some := range slices.Chunk(indices[:min(len(indices), mostRows)], atATime) {
		part, err := rows.data.Subset(some)
		if err != nil {
			return 0, err
		}
		explanations, err := page.model.ExplainAll(ctx, part, options.Backend)
		if err != nil {
			return 0, err
		}
		for k, e := range explanations {
			known := len(page.Vertices)
			answer := page.answer(rows, some[k], e)
			page.Answers = append(page.Answers, answer)
			taken++
			bytes += encodedSize(answer) + encodedSize(page.Vertices[known:])
			if bytes > mostBytes {
				return taken, nil
			}
		}
	}
	return taken, nil
}

func (page *networkPage) answer(rows scoredRows, i int, e smnn.Explanation) pageAnswer {
	answer := pageAnswer{
		pageRow: page.dataRow(rows.data, i), index: i, Wrong: rows.isWrong(i),
		Residual: e.Residual, Percentile: e.Percentile, Unusual: e.Unusual,
	}
	if page.model.Regresses() {
		answer.Classes = []int{0}
		answer.Number = &pageNumber{e.Value, e.Low, e.High}
	} else {
		answer.Classes = shownClasses(e, slices.Index(page.Classes, answer.Label))
		answer.Probabilities = chosen(e.Probabilities, answer.Classes)
	}
	answer.Logits = chosen(e.Logits, answer.Classes)
	answer.Shares = page.shares(e, answer.Classes)
	return answer
}

// shownClasses is the answer, the likeliest classes, and the row's own unless that is -1.
func shownClasses(e smnn.Explanation, own int) []int {
	classes := []int{e.Class}
	for _, class := range append(contenders(e, 3), own) {
		if class >= 0 && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	return classes
}

func chosen(byClass []float64, classes []int) (values []float64) {
	for _, class := range classes {
		values = append(values, byClass[class])
	}
	return values
}

// shares also adds to the page any vertices that it lacks.
func (page *networkPage) shares(e smnn.Explanation, classes []int) (shares []pageShare) {
	for _, v := range e.Vertices {
		name := vertexName(v.Vertex, page.model.Settings().Support.Rule)
		if v.File != "" {
			name += " of " + v.File
		}
		label := v.Label
		if page.model.Regresses() {
			label = inFull(v.Target)
		}
		// The outer corners all have the same name.
		if _, ok := page.listed[name]; !ok || v.Row < 0 {
			page.listed[name] = len(page.Vertices)
			page.Vertices = append(page.Vertices, page.row(name, v.ID, label, v.Values))
		}
		share := pageShare{Vertex: page.listed[name], Coordinate: v.Coordinate, Contribution: chosen(v.Contribution, classes)}
		if page.Image == nil {
			share.Like, share.Unlike = v.Like, v.Unlike
		}
		shares = append(shares, share)
	}
	return shares
}
