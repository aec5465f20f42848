package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// listed names the first few of some things.
func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + count(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

const (
	redactedWords = "This report is redacted: it names no file and no row, and whatever fewer than five rows stand behind is left blank."
	tooFewToScore = "The rows are too few for a redacted report to score them."
)

func dataWords(schema dataset.Schema, options ReportOptions, classes []string, trainingRows string, redaction *redaction) []string {
	shape := "has " + counted(len(schema.Columns), "column") + ": " + listed(schema.Names())
	if images := newImaging(schema); images != nil {
		shape = fmt.Sprintf("is an image, %d pixels wide and %d high", images.width, images.height)
	}
	words := []string{fmt.Sprintf("The model learnt from %s. Each %s.", trainingRows, shape)}
	if len(classes) > 1 {
		words = append(words, classNames(classes, redaction.named(classes)))
	}
	if schema.TargetColumn != "" {
		words = append(words, "It predicts "+schema.TargetColumn+".")
	}
	if data := options.Data; data != nil {
		held := ""
		if options.HeldOut {
			held = ", which were held out of training"
		}
		words = append(words, fmt.Sprintf("This page tries it on the %s of %s%s.", counted(data.Len(), "row"), redaction.source(data), held))
	}
	return words
}

// mapTrainingRows does not call weighted hits a number of rows.
func mapTrainingRows(model *stm.Model) string {
	hits := rowsWon(model.Units())
	if model.WeighsRows() {
		return "rows that count as " + count(hits) + " by their weights"
	}
	return counted(hits, "row")
}

// weightWords says which of a map's figures use the weights of the data's rows.
func (s *survey) weightWords() []string {
	switch {
	case s.data == nil:
	case s.data.RowWeights() != nil:
		return []string{"In the scores and profiles each of those counts for its weight, and in the map's counts and purities once."}
	case s.model.Schema().WeightColumn != "":
		return []string{"Each of those counts once, whatever its weight."}
	}
	return nil
}

func classNames(all, named []string) string {
	opening := "There are " + count(len(all)) + " classes"
	switch len(named) {
	case len(all):
		return opening + ": " + listed(named) + "."
	case 0:
		return opening + ", which go unnamed, since none is known to have five rows."
	}
	return opening + ". Those known to have five rows are: " + listed(named) + "."
}

func preparationWords(p dataset.Preparation, missing dataset.Missing, skipsGaps bool) string {
	var words []string
	for _, transform := range p.Transforms {
		words = append(words, fmt.Sprintf("The long tails of %s are drawn in by %s.", listed(transform.Columns), transform.Function))
	}
	words = append(words, map[dataset.Scale]string{
		dataset.ScaleAuto:     "Each column is scaled to a mean of 0 and a standard deviation of 1, judged without its wild values. Columns of 0 and 1 stay as they are.",
		dataset.ScaleStandard: "Each column is scaled to a mean of 0 and a standard deviation of 1.",
		dataset.ScaleMinMax:   "Each column is scaled to run from 0 to 1.",
		dataset.ScaleRobust:   "Each column is scaled by its median and quartiles.",
		dataset.ScalePixels:   "Pixels are divided by 255.",
		dataset.ScaleNone:     "Columns are not scaled.",
	}[p.Scale])
	var weights []string
	for _, weight := range slices.SortedStableFunc(slices.Values(p.Weights), func(a, b dataset.Weight) int { return cmp.Compare(b.Factor, a.Factor) }) {
		for _, column := range weight.Columns {
			if weight.Gaps {
				column = "the gaps in " + column
			}
			weights = append(weights, fmt.Sprintf("%s by %g", column, weight.Factor))
		}
	}
	if weights != nil {
		words = append(words, "Columns are weighted: "+listed(weights)+".")
	}
	if p.Components > 0 {
		words = append(words, fmt.Sprintf("Rows are then reduced to %s.", counted(p.Components, "principal component")))
	}
	kept := "A row that lacks a value stays, and the gap is filled in."
	if skipsGaps {
		kept = "A row that lacks a value stays, and is placed by the values that it has."
	}
	return strings.Join(append(words, map[dataset.Missing]string{
		dataset.MissingKeep: kept,
		dataset.MissingDrop: "A row that lacks a value is skipped.",
		dataset.MissingMean: "A missing value is filled in with its column's mean.",
	}[missing]), " ")
}

func mapWords(model *stm.Model) []string {
	settings := model.Settings()
	training := fmt.Sprintf("It trained for %s in %s mode, with %s distance and seed %d.", counted(len(model.History().Errors), "epoch"), settings.Mode,
		map[stm.Metric]string{stm.Euclidean: "Euclidean", stm.Cosine: "cosine", stm.Manhattan: "Manhattan"}[settings.Metric], settings.Seed)
	if settings.Sigma != nil {
		training += fmt.Sprintf(" The neighbourhood's radius went from %s units to %s.", number(settings.Sigma.Start), number(settings.Sigma.End))
	}
	if model.Pipeline().Encodes() {
		training = fmt.Sprintf("A neural network then turns each row into a code of %s, and distances are between codes. Prototypes are shown decoded. ", counted(len(model.Features()), "number")) +
			"This page blends decoded prototypes, so its rows differ a little from those of the generate command, which decodes their blend. " + training
	}
	needsWholeRows := settings.Metric == stm.Cosine || settings.Preparation.Components > 0 || model.Pipeline().Encodes()
	return []string{
		map[stm.Kind]string{
			stm.KMeans: "K-means splits the rows into clusters, called units.",
			stm.LVQ:    "Learning vector quantisation (LVQ) gives each class some units, and moves them to tell the classes apart.",
			stm.SOM:    "A self-organising map (SOM) lays units on a grid so that like rows lie near each other.",
			stm.STM:    "A supervised topological map (STM) lays units on a grid so that like rows lie near each other, and near the anchor that their label gives them.",
		}[settings.Kind] + fmt.Sprintf(" This one has %s. Each has a prototype, its typical row, and wins the rows that are nearest to that.", counted(settings.Units, "unit")),
		preparationWords(settings.Preparation, model.Schema().Missing, !needsWholeRows), training,
	}
}

func networkWords(model *smnn.Model) []string {
	settings := model.Settings()
	method := fmt.Sprintf("It uses the %s method", settings.Method)
	if settings.Method == smnn.Local {
		method += fmt.Sprintf(" with a locality of %g", *settings.Locality)
	}
	preparation := preparationWords(settings.Preparation, model.Schema().Missing, false)
	if model.Pipeline().Sources() == nil && settings.Preparation.Components == 0 {
		preparation += " The space is then stretched where the answer changes, as learnt from the training rows."
	}
	training := "set its weights directly, in no epochs,"
	if epochs := len(model.History().Errors); epochs > 0 {
		training = "trained for " + counted(epochs, "epoch")
	}
	return []string{
		fmt.Sprintf("The network keeps %s points, its vertices (support: %s). It writes a row as a blend of a few of them, and each votes by its share of the blend.",
			count(model.Vertices()), settings.Support.Rule),
		preparation,
		fmt.Sprintf("%s, and %s with seed %d.", method, training, settings.Seed),
	}
}

func classWords(c *score.Classification, source string) string {
	right, total := answered(c)
	return fmt.Sprintf("It gives the right class to %s of the %s of %s: an accuracy of %s.", count(right), counted(total, "labelled row"), source, percent(c.Accuracy))
}

func errorWords(s model.Scores) string {
	words := fmt.Sprintf("misses by %s on average (RMSE %s", number(*s.MAE), number(*s.RMSE))
	if s.R2 != nil {
		words += ", R² " + number(*s.R2)
	}
	return words + ")"
}

func mapScoreWords(s model.Scores) (words []string) {
	if s.AnchorAccuracy != nil {
		words = append(words, percent(*s.AnchorAccuracy)+" of the rows land nearer to their own class's anchor than to any other (anchor accuracy).")
	}
	if s.AnchorDistance != nil {
		words = append(words, "On average a row lands "+number(*s.AnchorDistance)+" units from its anchor.")
	}
	words = append(words, "On average a row lies "+number(*s.QuantizationError)+" from its unit's prototype, in scaled space (quantization error).")
	if s.TopographicError != nil {
		words = append(words, "For "+percent(*s.TopographicError)+" of the rows, the two nearest units do not touch (topographic error). The fewer, the better the map keeps neighbours together.")
	}
	if s.SkippedRows > 0 {
		words = append(words, "The scores skip "+counted(s.SkippedRows, "row")+" for lack of values.")
	}
	return words
}
