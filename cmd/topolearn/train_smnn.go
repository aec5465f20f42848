package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/modelfile"
)

const smnnShort = "A simplicial map neural network: predicts a class or a number, and names the training rows behind each answer"

// smnnTrainer holds the flags of train smnn.
type smnnTrainer struct {
	*app
	config      smnn.Config
	supportFile string
	// classes are those of all the training rows.
	classes []string
}

func (a *app) trainSMNNCommand() *cobra.Command {
	s := &smnnTrainer{app: a, config: smnn.Config{Notice: a.notice}}
	c := &s.config
	t := &training{app: a, trainer: s, seed: &c.Seed, long: longRunFlags{checkpoint: &c.Checkpoint, resume: &c.Resume}}
	command := t.newTrainCommand("smnn", &c.Preparation)
	command.Short = smnnShort
	command.Long = smnnShort + ".\n\n" +
		"The defaults suit most tables. Add --pca 50 for images, and --support medoids:10% for a smaller, faster model or noisy labels.\n" +
		"Unless --scale or --column-weights is given, each column's weight is learnt from the labels."
	command.Example = "  topolearn train smnn iris.csv --label class --holdout 0.25 -o iris.topo"
	flags := command.Flags()
	flags.StringVar((*string)(&c.Method), "method", "", "`local` (the default, and the most accurate), paper (as published) or fixed (untrained, with the label unknown)")
	flags.Func("support", "the `rows` that become vertices: auto, all, medoids:N, random:N (N is a count or 10%), net:SPACING, boundary, a file of labelled rows or a saved map", s.setSupport)
	flags.Func("locality", "the `price` of a far vertex: a larger one takes fewer, and 0 gives Delaunay coordinates (default: 0.2 in a learnt space, else chosen by leaving rows out)",
		func(text string) error {
			locality, err := strconv.ParseFloat(text, 64)
			c.Locality = &locality
			if err != nil {
				return errors.New("give a number, 0 or more")
			}
			return nil
		})
	flags.Func("radius", "the `size` of the paper's sphere in scaled space; a larger one fades confidence more slowly (default: 1.5 times the farthest row)",
		func(text string) (err error) {
			c.Radius, err = strconv.ParseFloat(text, 64)
			if err != nil || c.Radius <= 0 {
				return errors.New("give a number above 0")
			}
			return nil
		})
	epochsFlag(flags, &c.Epochs, smnn.NoEpochs, "train by steps, in so many `passes` over the rows; 0 takes none (default: none in a learnt space, and else 20; 50 for paper)")
	scheduleFlag(flags, &c.Rate, "rate", "the size of a step, `START:END`, or one number for a constant (default 0.1)")
	countFlag(flags, &c.BatchSize, "batch-size", "`rows` in a step (default: a sixteenth of them; 1 for paper)")
	return command
}

func (s *smnnTrainer) setSupport(text string) (err error) {
	rule, size, sized := strings.Cut(text, ":")
	support := &s.config.Support
	*support, s.supportFile = smnn.Support{Rule: smnn.SupportRule(rule)}, ""
	switch support.Rule {
	case smnn.SupportAuto, smnn.SupportAll, smnn.SupportBoundary:
		if sized {
			return fmt.Errorf("%s takes no size", rule)
		}
	case smnn.SupportNet:
		if support.Epsilon, err = strconv.ParseFloat(size, 64); err != nil {
			return errors.New("give the net's spacing in scaled space, such as net:0.5")
		}
	case smnn.SupportMedoids, smnn.SupportRandom:
		if percentage, isShare := strings.CutSuffix(size, "%"); isShare {
			support.Share, err = strconv.ParseFloat(percentage, 64)
			support.Share /= 100
		} else if sized {
			support.Count, err = strconv.Atoi(size)
		}
		if err != nil || sized && support.Count < 1 && !(support.Share > 0 && support.Share <= 1) {
			return fmt.Errorf("give a count or a share of the rows, such as %s:500 or %[1]s:10%%", rule)
		}
	default:
		if _, err := os.Stat(text); err != nil {
			return errors.New("there is no such file: give auto, all, medoids:N, random:N, net:SPACING, boundary or a file")
		}
		*support, s.supportFile = smnn.Support{}, text
	}
	return nil
}

func (s *smnnTrainer) setClassWeights(text string) (err error) {
	s.config.ClassWeights, s.config.Balanced, err = parseClassWeights(text)
	return err
}

func (s *smnnTrainer) validate(read.Options) error { return s.config.Validate() }

func (s *smnnTrainer) inputFiles() []string { return []string{s.supportFile} }

// needsMemory leaves to the fit those refusals that depend on the number of rows.
func (s *smnnTrainer) needsMemory() wholeRowsNeed {
	if rule := s.config.Support.Rule; rule == smnn.SupportAll || rule == smnn.SupportBoundary {
		return wholeRowsNeed{setting: "--support " + string(rule), mend: "give a small support such as medoids:2000"}
	}
	return wholeRowsNeed{}
}

// categorical follows a map that gives the support, since the two must have the same columns.
func (s *smnnTrainer) categorical() (columns []string) {
	// readInputs reports a map that cannot be loaded.
	support, err := stm.Load(s.supportFile)
	if err != nil {
		return []string{read.Auto}
	}
	for _, column := range support.Schema().Columns {
		if column.Pooled {
			columns = append(columns, read.Auto)
		} else if column.Categories != nil {
			columns = append(columns, "name:"+column.Name)
		}
	}
	return columns
}

func (s *smnnTrainer) readInputs(schema dataset.Schema) (err error) {
	s.classes = schema.Classes
	if s.supportFile == "" {
		return nil
	}
	support := &s.config.Support
	if file, err := os.Stat(s.supportFile); err == nil && !file.IsDir() {
		support.Map, err = stm.Load(s.supportFile)
		if !errors.Is(err, modelfile.ErrNotModel) {
			return err
		}
	}
	support.Rows, err = read.File(s.supportFile, read.Options{Like: &schema, Totals: "no"})
	if err != nil || support.Rows.Classes() != nil || support.Rows.TargetValues() != nil {
		return err
	}
	// These are the columns' names in what export support writes.
	exported := read.Options{Like: &schema, Label: "label", Totals: "no"}
	if schema.TargetColumn != "" {
		exported = read.Options{Like: &schema, Target: "target", Totals: "no"}
	}
	support.Rows, err = read.File(s.supportFile, exported)
	return err
}

func (s *smnnTrainer) fit(ctx context.Context, data *dataset.Large, device backend.Backend, finished func()) (view, model.Scores, error) {
	s.config.Backend = device
	s.config.StepProgress = s.showStep
	s.config.Progress = func(p smnn.Progress) {
		s.locating = p.Located < p.Rows
		if p.Epoch > 0 {
			s.showEpoch(p.Epoch, p.Epochs, data.Len(), p.Error)
			return
		}
		s.showProgress(p.Located, p.Rows, 1, "finding simplices")
	}
	fitted, err := smnn.FitLarge(ctx, data, s.config)
	if err != nil {
		return nil, model.Scores{}, err
	}
	finished()
	m := newSMNNView(fitted)
	if m.summary().HoldsRows {
		s.noticef("the model file holds training rows as its %d vertices: share it only as you would the data", m.Vertices())
	}
	return m, model.NetworkScores(fitted.TrainingScores()), nil
}

func (s *smnnTrainer) fitFold(ctx context.Context, data *dataset.Large, device backend.Backend) (model.Fitted, error) {
	config := s.config
	config.Backend = device
	config.Notice, config.Progress, config.StepProgress = nil, nil, nil
	config.Checkpoint, config.Resume = "", ""
	config.ClassWeights = weightsForFold(config.ClassWeights, s.classes, data)
	return smnn.FitLarge(ctx, data, config)
}
