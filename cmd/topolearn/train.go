package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

func (a *app) trainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "train KIND DATA -o MODEL",
		Short: "Fit a model and save it as one file",
		Long: "Fit a model and save it as one file.\n\n" +
			"DATA is a table (text, xlsx, Parquet, ARFF), an array (.npy, .npz, IDX, Matrix Market), a folder of\n" +
			"pictures or of Parquet parts, or - for standard input. Several files or a pattern count as one data set.",
		DisableFlagsInUseLine: true,
		FParseErrWhitelist:    cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(*cobra.Command, []string) error {
			return wrongCallf("say what to train first: stm, som, kmeans, lvq or smnn")
		},
	}
	command.AddCommand(
		a.trainMapCommand(stm.STM),
		a.trainMapCommand(stm.SOM),
		a.trainMapCommand(stm.KMeans),
		a.trainMapCommand(stm.LVQ),
		a.trainSMNNCommand(),
	)
	return command
}

// trainer is one kind's part of the train command.
type trainer interface {
	// validate checks the settings before any file is read.
	validate(data read.Options) error
	setClassWeights(text string) error
	// inputFiles lists the files that settings name; any may be empty.
	inputFiles() []string
	// categorical is the default of --categorical.
	categorical() []string
	// readInputs reads the files that settings name, for data of that schema.
	readInputs(schema dataset.Schema) error
	// needsMemory names the setting, if any, that cannot stream.
	needsMemory() wholeRowsNeed
	// fit returns a model with its scores on the training rows. It calls finished before scoring.
	fit(ctx context.Context, data *dataset.Large, device backend.Backend, finished func()) (view, model.Scores, error)
	// fitFold is fit with no notices, progress, checkpoint or scores.
	fitFold(ctx context.Context, data *dataset.Large, device backend.Backend) (model.Fitted, error)
}

// training is the part that all kinds share.
type training struct {
	*app
	trainer
	data    dataFlags
	output  string
	holdout float64
	folds   int
	long    longRunFlags
	// assessment is set during the fit, if there is one.
	assessment *stm.Assessment
	// seed points into the kind's settings.
	seed *uint64
}

// newTrainCommand makes a kind's command, to which it adds its own flags.
func (t *training) newTrainCommand(kind string, preparation *dataset.Preparation) *cobra.Command {
	command := &cobra.Command{
		Use: kind + " DATA... -o MODEL", Args: arguments("DATA..."),
		RunE: func(command *cobra.Command, paths []string) error { return t.run(command.Context(), paths) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&t.output, "output", "o", "", "the model `file` to write")
	t.data.register(flags)
	t.data.registerPreparation(flags, preparation)
	flags.StringVar(&t.data.Weights, "weights", "", "the `column` that says how many rows each counts for")
	flags.Func("class-weights", "`balanced`, or a weight for some classes, as a=2,b=1", t.setClassWeights)
	flags.StringVar(&t.data.SplitBy, "split-by", "", "a `column`, such as a patient's id, whose rows stay on one side of --holdout and --folds")
	flags.Float64Var(&t.holdout, "holdout", 0, "the `fraction` of each class to keep out of training and score on, such as 0.25")
	flags.Func("folds", "also score by cross-validation in this `many` folds, such as 5; the saved model is the same", t.setFolds)
	flags.Uint64Var(t.seed, "seed", 0, "another `number` gives another start, order, holdout and folds")
	t.long.register(flags)
	return command
}

// trainResult is what train --json prints.
type trainResult struct {
	Kind        string        `json:"kind"`
	Rows        int           `json:"rows"`
	Columns     int           `json:"columns"`
	Features    []string      `json:"features"`
	Ignored     []string      `json:"ignored"`
	Epochs      int           `json:"epochs"`
	Converged   bool          `json:"converged"`
	Device      string        `json:"device"`
	LoadSeconds float64       `json:"load_seconds"`
	FitSeconds  float64       `json:"fit_seconds"`
	Train       model.Scores  `json:"train"`
	Holdout     *model.Scores `json:"holdout,omitempty"`
	Model       string        `json:"model"`
	ID          string        `json:"id,omitempty"`

	Folds          *foldScores `json:"folds,omitempty"`
	FoldsDeviation *foldScores `json:"folds_deviation,omitempty"`
	// Assessment is nil unless a map has segments, or chose its units.
	*stm.Assessment
}

// checkCall refuses what it can before any file is read.
func (t *training) checkCall(ctx context.Context, paths []string) error {
	if !(t.holdout >= 0 && t.holdout < 1) {
		return wrongCallf("--holdout is %g: give a fraction under 1, such as 0.25", t.holdout)
	}
	if err := t.validate(t.data.Options); err != nil {
		return wrongCall{err}
	}
	if t.output == "" {
		return wrongCallf("name the model file to write with -o")
	}
	if err := t.checkRanks(t.wholeRowsFor(), paths); err != nil || t.quiet {
		return err
	}
	return t.long.checkOutputs(ctx, t.output, append(t.data.inputs(paths), t.inputFiles()...))
}

func (t *training) run(ctx context.Context, paths []string) error {
	if t.long.onRanks {
		if err := t.joinJob(); err != nil {
			return err
		}
	}
	if err := t.checkCall(ctx, paths); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	t.deviceOptions.StartEarly = totalBytes(paths) >= largeFileBytes
	awaitDevice := t.startDevice(stop)
	if err := t.describeJob(ctx, awaitDevice, t.long.keptCheckpoint()); err != nil {
		return err
	}
	began := time.Now()
	data, held, err := t.load(ctx, paths)
	if err == nil {
		defer data.Close()
		defer held.Close()
	}
	// The device's error comes first, as it may be what stopped the reading.
	device, deviceErr := awaitDevice()
	if err := cmp.Or(deviceErr, err); err != nil {
		return err
	}
	if err := t.readInputs(data.Outline().Schema()); err != nil {
		return err
	}
	// The folds are dealt first, so that a fault in them costs no training.
	var folds *dataset.Folds
	if t.folds > 0 {
		folds, err = data.Folds(ctx, t.folds, *t.seed)
		if err != nil {
			return err
		}
	}
	loaded := time.Now()
	t.owesCheckpoint.Store(t.long.keptCheckpoint() != "")
	var fitted time.Time
	m, trainScores, err := t.fit(ctx, data, device, func() {
		fitted = time.Now()
		t.owesCheckpoint.Store(false)
	})
	if err != nil {
		return err
	}
	about := m.summary()
	result := trainResult{
		Kind: about.Kind, Columns: len(m.Features()), Features: m.Features(), Ignored: append([]string{}, data.Outline().Ignored()...),
		Epochs: about.Epochs, Converged: about.Converged, Device: device.Name(), Model: m.Checksum(), ID: m.Schema().IDColumn,
		LoadSeconds: loaded.Sub(began).Seconds(), FitSeconds: fitted.Sub(loaded).Seconds(), Rows: cmp.Or(about.trainingRows, trainScores.Rows), Train: trainScores,
	}
	result.Assessment = t.assessment
	if held != nil {
		scores, err := m.EvaluateParts(ctx, held.Parts(), held.Options().Ranks, device)
		if err != nil {
			return fmt.Errorf("scoring the held-out rows: %w", err)
		}
		result.Holdout = &scores
	}
	if folds != nil {
		if err := t.crossValidate(ctx, folds, device, &result); err != nil {
			return err
		}
	}
	if t.quiet {
		return nil
	}
	if err := m.Save(t.output); err != nil {
		return err
	}
	return t.print(result, func(p *page) { t.describe(p, result) })
}

func (t *training) describe(p *page, r trainResult) {
	work := ""
	if r.Epochs > 0 {
		work = fmt.Sprintf(": %d epochs", r.Epochs)
	}
	p.linef("Trained %s on %d rows of %d features%s in %s s on %s. Saved as %s.",
		r.Kind, r.Rows, r.Columns, work, rounded(r.FitSeconds), r.Device, t.output)
	p.line()
	titles := []string{"train"}
	scores := []model.Scores{r.Train}
	if r.Holdout != nil {
		titles = append(titles, "holdout")
		scores = append(scores, *r.Holdout)
	}
	if r.Folds != nil {
		titles = append(titles, fmt.Sprintf("%d folds", t.folds))
		scores = append(scores, r.Folds.Scores)
	}
	describeScores(p, titles, scores...)
	describeAssessment(p, r.Assessment)
}
