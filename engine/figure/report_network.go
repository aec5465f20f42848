package figure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/engine/smnn"
)

// networkPage is what page/network.js works on.
type networkPage struct {
	pageSchema
	Classes  []string     `json:"classes"`
	Colours  []string     `json:"colours"`
	Answers  []pageAnswer `json:"answers"`
	Vertices []pageRow    `json:"vertices"`
	// listed finds a vertex in Vertices by its name.
	listed map[string]int
	model  *smnn.Model
}

// pageAnswer is an explanation, for the likeliest classes and the row's own.
type pageAnswer struct {
	pageRow
	// Number is set for a target, which then stands as the one class.
	Number        *pageNumber `json:"number,omitempty"`
	Wrong         bool        `json:"wrong"`
	Classes       []int       `json:"classes"`
	Probabilities []float64   `json:"probabilities"`
	Logits        []float64   `json:"logits"`
	Residual      float64     `json:"residual"`
	Percentile    float64     `json:"percentile"`
	Unusual       bool        `json:"unusual"`
	Shares        []pageShare `json:"shares"`
}

type pageShare struct {
	Vertex       int       `json:"vertex"`
	Coordinate   float64   `json:"coordinate"`
	Contribution []float64 `json:"contribution"`
	Like         []string  `json:"like,omitempty"`
	Unlike       []string  `json:"unlike,omitempty"`
}

func (r *report) describeNetwork(ctx context.Context, model *smnn.Model, options ReportOptions) (err error) {
	trained := model.TrainingScores()
	var redaction *redaction
	var scores *score.Classification
	if options.Redact {
		r.Redacted = []string{redactedWords, "The network's vertices are rows, and each explanation is of one, so the page leaves out both and gives the scores."}
		redaction, scores, err = redactNetwork(ctx, model, options)
	} else {
		scores, err = r.exploreNetwork(ctx, model, options)
	}
	if err != nil {
		return err
	}
	r.Title = "Simplicial map neural network"
	r.Data = dataWords(model.Schema(), options.Data, model.Schema().Classes, model.TrainingRows(), redaction)
	r.Settings = networkWords(model)
	if model.Regresses() {
		r.Data = slices.Insert(r.Data, 1, "It predicts "+targetName(model)+".")
		return r.describeNumbers(ctx, model, options, redaction)
	}
	shown, rowsName := redaction.scores(trained.Classification), trainingScoreRows(model)
	if options.Data != nil {
		shown, rowsName = redaction.scores(scores), "rows of "+redaction.source(options.Data)
		r.Scores = classWords(shown, redaction.source(options.Data))
	}
	if redaction.hides(trained.Rows) || scores != nil && shown == nil {
		r.Scores = append(r.Scores, tooFewToScore)
	}
	if redaction.hides(trained.Rows) {
		return nil
	}
	if trained.Classification != nil {
		r.Scores = append(r.Scores, fmt.Sprintf("It is right for %s of %s %s.", percent(trained.Accuracy), count(trained.Rows), trainingScoreRows(model)))
	}
	// Without labels or epochs, these pictures are just left out.
	confusion, _ := confusionPicture("SMNN", rowsName, shown, redaction)
	training, _ := networkTraining(model)
	return cmp.Or(r.embed(confusion, SVG), r.embed(training, SVG))
}

// redactNetwork finds the classes that a redacted page may name, and scores any data.
func redactNetwork(ctx context.Context, model *smnn.Model, options ReportOptions) (*redaction, *score.Classification, error) {
	redaction := newRedaction(options.Data)
	if trained := model.TrainingScores().Classification; trained != nil {
		rows := map[string]int{}
		for name, class := range trained.PerClass {
			rows[name] = class.Rows
		}
		redaction.admit(rows)
	}
	if model.Settings().Method == smnn.Fixed {
		// This is the network's own word, and no row's label.
		redaction.common[smnn.Unknown] = true
	}
	if options.Data == nil || model.Regresses() {
		return redaction, nil, nil
	}
	scores, err := model.Evaluate(ctx, options.Data, options.Backend)
	return redaction, scores.Classification, err
}

// exploreNetwork draws the support, and explains and scores any data by class.
func (r *report) exploreNetwork(ctx context.Context, model *smnn.Model, options ReportOptions) (*score.Classification, error) {
	var some [][]float64
	for _, index := range sampled(model.Vertices(), 200) {
		if vertex := model.Vertex(index); vertex.Row >= 0 {
			some = append(some, vertex.Values)
		}
	}
	r.Network = &networkPage{
		pageSchema: newPageSchema(model.Schema(), some...), listed: map[string]int{}, model: model,
		Classes: model.Classes(), Colours: cssColours(len(model.Classes()), categoryColour),
	}
	if model.Regresses() {
		r.Network.Classes = []string{targetName(model)}
		r.Network.Colours = cssColours(1, categoryColour)
	}
	decision, err := decisionPicture(ctx, model, Options{Data: options.Data, Backend: options.Backend})
	if err = cmp.Or(err, r.embed(decision, PNG)); err != nil {
		return nil, err
	}
	if options.Data == nil {
		r.Sampled = "Give the report some data to pick a row and see its explanation."
		return nil, nil
	}
	if model.Regresses() {
		return nil, nil
	}
	return r.explainRows(ctx, options)
}

// explainRows scores the data, and explains its worst mistakes and its least sure answers.
func (r *report) explainRows(ctx context.Context, options ReportOptions) (*score.Classification, error) {
	page := r.Network
	scored, err := scoreRows(ctx, page.model, options)
	if err != nil {
		return nil, err
	}
	data, predictions := scored.data, scored.predictions
	var mistakes, others []int
	for i, p := range predictions {
		switch {
		case p.Skipped:
		case data.Class(i) >= 0 && data.Label(i) != p.Label:
			mistakes = append(mistakes, i)
		default:
			others = append(others, i)
		}
	}
	sureness := func(i int) float64 { return predictions[i].Probabilities[predictions[i].Class] }
	slices.SortStableFunc(mistakes, func(a, b int) int { return cmp.Compare(sureness(b), sureness(a)) })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(sureness(a), sureness(b)) })
	var taken [2]int
	for k, rows := range [][]int{mistakes, others} {
		if taken[k], err = page.explain(ctx, data, rows, options); err != nil {
			return nil, err
		}
	}
	r.Sampled = fmt.Sprintf("The page explains all %s of %s: the mistakes first, then the rest from the least sure.", counted(len(page.Answers), "row"), sourceName(data))
	if len(page.Answers) < len(mistakes)+len(others) {
		r.Sampled = fmt.Sprintf("The page explains a sample of %s: %s of its %s, the surest first, and the least sure %s of its %s. Scores use every row.",
			sourceName(data), count(taken[0]), counted(len(mistakes), "mistake"), count(taken[1]), counted(len(others), "other row"))
	}
	return scoring.Classify(data, page.Classes, func(i int) int {
		if predictions[i].Skipped {
			return -1
		}
		return predictions[i].Class
	})
}

// explain adds rows, in order, while they fit in its allowance, and counts them.
func (page *networkPage) explain(ctx context.Context, data *dataset.Dataset, rows []int, options ReportOptions) (taken int, err error) {
	const mostRows, mostBytes, atATime = 1000, 3 << 19, 50
	bytes := 0
	for some := range slices.Chunk(rows[:min(len(rows), mostRows)], atATime) {
		part, err := data.Subset(some)
		if err != nil {
			return 0, err
		}
		explanations, err := page.model.ExplainAll(ctx, part, options.Backend)
		if err != nil {
			return 0, err
		}
		for k, e := range explanations {
			known := len(page.Vertices)
			answer := page.answer(data, some[k], e)
			page.Answers, taken = append(page.Answers, answer), taken+1
			bytes += encodedSize(answer) + encodedSize(page.Vertices[known:])
			if bytes > mostBytes {
				return taken, nil
			}
		}
	}
	return taken, nil
}

func (page *networkPage) answer(data *dataset.Dataset, i int, e smnn.Explanation) pageAnswer {
	if page.model.Regresses() {
		return page.numberAnswer(data, i, e)
	}
	row := page.dataRow(data, i)
	classes := contenders(e, 3)
	if own := slices.Index(page.Classes, row.Label); own >= 0 && !slices.Contains(classes, own) {
		classes = append(classes, own)
	}
	return pageAnswer{
		pageRow: row, Wrong: row.Label != "" && row.Label != e.Label, Classes: classes, Probabilities: chosen(e.Probabilities, classes),
		Logits: chosen(e.Logits, classes), Residual: e.Residual, Percentile: e.Percentile, Unusual: e.Unusual, Shares: page.shares(e, classes),
	}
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
			label = number(v.Target)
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
