package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

type updating struct {
	*app
	data    dataFlags
	options stm.UpdateOptions
	output  string
	long    longRunFlags
}

func (a *app) updateCommand() *cobra.Command {
	u := &updating{app: a}
	u.long = longRunFlags{checkpoint: &u.options.Checkpoint, resume: &u.options.Resume}
	command := &cobra.Command{
		Use: "update MODEL DATA... -o MODEL", Short: "Let a map learn from further rows", Args: arguments("MODEL", "DATA..."),
		Long: "Let a map learn from further rows, without the earlier ones.\n\n" +
			"It keeps its preparation, unit numbers and segments. Give each row once: one that it has seen counts again.",
		Example: "  topolearn update customers.topo march.csv --forget 0.1 -o customers.topo",
		RunE:    func(command *cobra.Command, args []string) error { return u.run(command.Context(), args[0], args[1:]) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&u.output, "output", "o", "", "the model `file` to write; it may be the same one")
	flags.Float64Var(&u.options.Forget, "forget", 0, "the `share`, from 0 to 1, by which each earlier row counts less from now on")
	u.data.register(flags)
	u.data.registerWeights(flags)
	u.long.register(flags)
	return command
}

// updateResult is what update --json prints.
type updateResult struct {
	Kind      string `json:"kind"`
	Rows      int    `json:"rows"`
	Updates   int    `json:"updates"`
	Epochs    int    `json:"epochs"`
	Converged bool   `json:"converged"`
	Device    string `json:"device"`
	Model     string `json:"model"`
	// Before and After are the new rows' scores.
	Before evaluation   `json:"before"`
	After  model.Scores `json:"after"`
}

// checkCall refuses what it can before any file is read.
func (u *updating) checkCall(ctx context.Context, paths []string) error {
	if err := u.options.Validate(); err != nil {
		return wrongCall{err}
	}
	if u.output == "" {
		return wrongCallf("name the model file to write with -o; it may be the same one")
	}
	if err := u.checkRanks(wholeRowsNeed{}, paths); err != nil || u.quiet {
		return err
	}
	return u.long.checkOutputs(ctx, u.output, u.data.inputs(paths))
}

func (u *updating) run(ctx context.Context, modelPath string, paths []string) error {
	if u.long.onRanks {
		if err := u.joinJob(); err != nil {
			return err
		}
	}
	if err := u.checkCall(ctx, paths); err != nil {
		return err
	}
	earlier, err := stm.Load(modelPath)
	if err != nil {
		return err
	}
	if err := earlier.CheckUpdatable(); err != nil {
		return fmt.Errorf("%s: %w", modelPath, err)
	}
	device, err := u.device()
	if err != nil {
		return err
	}
	if err := u.describeJob(ctx, u.device, u.long.keptCheckpoint()); err != nil {
		return err
	}
	u.data.LikeWeights = true
	source, err := u.data.open(u.app, paths, new(earlier.Schema()))
	if err != nil {
		return err
	}
	data, err := u.loadLarge(ctx, source, u.data.maxMemory, anchorColumnsNeed(earlier.Schema().AnchorColumns))
	if err != nil {
		return err
	}
	defer data.Close()
	updated, result, err := u.update(ctx, earlier, data, device)
	if err != nil || u.quiet {
		return err
	}
	if err := updated.Save(u.output); err != nil {
		return err
	}
	return u.print(result, func(p *page) { u.describe(p, result) })
}

func (u *updating) update(ctx context.Context, earlier *stm.Model, data *dataset.Large, device backend.Backend) (*stm.Model, updateResult, error) {
	ranks := data.Options().Ranks
	before, drift, err := newMapView(earlier).Monitor(ctx, scorable(earlier, data).Parts(), ranks, device)
	if err != nil {
		return nil, updateResult{}, err
	}
	if before.SeenRows > 0 {
		u.notice("warning: the model was trained on these rows, so they now count twice")
	}
	u.options.Backend = device
	u.options.Notice = u.notice
	u.options.StepProgress = u.showStep
	u.options.Progress = func(p stm.Progress) { u.showEpoch(p.Epoch, p.Epochs, data.Len(), p.Error) }
	u.owesCheckpoint.Store(u.long.keptCheckpoint() != "")
	updated, err := earlier.UpdateLarge(ctx, data, u.options)
	if err != nil {
		return nil, updateResult{}, err
	}
	u.owesCheckpoint.Store(false)
	m := newMapView(updated)
	after, err := m.EvaluateParts(ctx, data.Parts(), ranks, device)
	about := m.summary()
	return updated, updateResult{
		Kind: about.Kind, Rows: after.Rows, Updates: about.Updates, Epochs: about.Epochs, Converged: about.Converged,
		Device: device.Name(), Model: m.Checksum(), Before: evaluation{before, &drift}, After: after,
	}, err
}

// scorable hides the rows' labels if the map knows none of them. It would refuse to score them, but can learn them.
func scorable(m *stm.Model, data *dataset.Large) *dataset.Large {
	isKnown := func(label string) bool { return slices.Contains(m.Classes(), label) }
	if slices.ContainsFunc(data.Outline().Classes(), isKnown) {
		return data
	}
	return data.Relabelled(nil, func(*dataset.Dataset, int) int { return -1 })
}

func (u *updating) describe(p *page, r updateResult) {
	p.linef("Updated %s with %d rows: %d epochs on %s. Saved as %s.", r.Kind, r.Rows, r.Epochs, r.Device, u.output)
	p.line()
	describeScores(p, []string{"before", "after"}, r.Before.Scores, r.After)
	p.line()
	describeDrift(p, *r.Before.Drift)
}
