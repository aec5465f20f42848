package figure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
)

const redactedNetworkWords = "The network's vertices are rows, each explanation is of one, and a curve or a threshold can single one out. " +
	"So the page leaves those out, and gives the scores."

func (r *report) describeNetwork(ctx context.Context, network *smnn.Model, options ReportOptions) (err error) {
	if options.Data != nil {
		if options.Data, err = options.Data.Match(network.Schema()); err != nil {
			return err
		}
	}
	var redaction *redaction
	if options.Redact {
		r.Redacted = []string{redactedWords, redactedNetworkWords}
		redaction = networkRedaction(network, options.Data)
	}
	r.Title = "Simplicial map neural network"
	r.Data = dataWords(network.Schema(), options, network.Schema().Classes, counted(network.TrainingRows(), "row"), redaction)
	r.Settings = networkWords(network)
	if err := r.scoreNetwork(ctx, network, options, redaction); err != nil {
		return err
	}
	if r.Importance, err = newImportanceTable(ctx, network, options, redaction); err != nil {
		return err
	}
	if !options.Redact {
		err = r.exploreNetwork(ctx, network, options)
	}
	if err != nil || redaction.hides(fewestScored(network)) {
		return err
	}
	// Without epochs there is no such picture.
	training, _ := networkTraining(network)
	return r.embed(training, SVG)
}

// scoreNetwork sets the scores from training, which are cross-validated, beside those of any data.
func (r *report) scoreNetwork(ctx context.Context, network *smnn.Model, options ReportOptions, redaction *redaction) error {
	trained := model.NetworkScores(network.TrainingScores())
	sets := r.scoreTraining(network, trained, redaction)
	confused, rowsName := trained.Classification, trainingScoreRows(network)
	if redaction != nil && mayCountCopies(network) {
		// A cell could be the copies of one row.
		confused = nil
	}
	if options.Data != nil {
		scores, err := model.Of(network).Evaluate(ctx, options.Data, options.Backend)
		if err != nil {
			return err
		}
		sets = append(sets, r.scoreData(scores, options, redaction)...)
		if scores.Classification != nil {
			confused, rowsName = scores.Classification, "rows of "+redaction.source(options.Data)
		}
	}
	r.Scores = slices.Compact(r.Scores)
	r.ScoreTable = newScoreTable(sets, redaction)
	// Without labels there is no such picture.
	confusion, _ := confusionPicture("SMNN", rowsName, redaction.scores(confused), redaction)
	return r.embedScores(confusion, SVG)
}

func (r *report) scoreTraining(network *smnn.Model, trained model.Scores, redaction *redaction) []scoreSet {
	rows := count(trained.Rows) + " " + trainingScoreRows(network)
	switch {
	case redaction.hides(fewestScored(network)):
		r.Scores = append(r.Scores, tooFewToScore)
		return nil
	case trained.Classification != nil:
		r.Scores = append(r.Scores, fmt.Sprintf("It is right for %s of %s.", percent(trained.Accuracy), rows))
	case trained.RMSE != nil && trained.MAE != nil:
		r.Scores = append(r.Scores, fmt.Sprintf("It %s on %s.", errorWords(trained), rows))
	}
	if trained.Rows > network.TrainingRows() {
		r.Scores = append(r.Scores, "That count takes a row as many times as its weight.")
	}
	if !network.ScoredHeldOutRows() {
		return []scoreSet{{"Training rows", trained}}
	}
	return []scoreSet{{"Cross-validated", trained}}
}

// exploreNetwork adds all that shows single rows: the support, the curves, the threshold and the explanations.
func (r *report) exploreNetwork(ctx context.Context, network *smnn.Model, options ReportOptions) error {
	r.Network = newNetworkPage(network)
	r.Network.Detections = trainingDetections(network)
	decision, err := decisionPicture(ctx, network, Options{Data: options.Data, Backend: options.Backend})
	if err = cmp.Or(err, r.embed(decision, PNG)); err != nil {
		return err
	}
	if options.Data == nil {
		r.Sampled = "Give the report some data to pick a row and see its explanation."
		return nil
	}
	rows, err := scoreRows(ctx, network, options.Data, options.Backend)
	if err != nil {
		return err
	}
	if r.Sampled, err = r.Network.explainRows(ctx, rows, options); err != nil {
		return err
	}
	// A picture that the rows cannot give, for lack of labels or for too many classes, is just left out.
	if network.Regresses() {
		residuals, _ := rows.residualsPicture()
		return r.embedScores(residuals, PNG)
	}
	// The slider starts on the data, unless that is known to flatter the model.
	at := 0
	if r.Warning != "" {
		at = len(r.Network.Detections)
	}
	r.Network.Detections = slices.Insert(r.Network.Detections, at, rows.sliderDetections()...)
	roc, _ := rows.rocPicture()
	calibration, _ := rows.calibrationPicture()
	return cmp.Or(r.embedScores(roc, SVG), r.embedScores(calibration, SVG))
}
