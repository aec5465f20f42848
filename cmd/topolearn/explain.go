package main

import (
	"cmp"
	"context"
	"iter"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/smnn"
)

type explaining struct {
	*app
	data     dataFlags
	decision decisionFlags
	row      int
	id       string
	all      bool
	path     string
	// samples is 0 for the default.
	samples   int
	noReasons bool
	// noticed says that the user has been told of --no-reasons.
	noticed bool
}

func (a *app) explainCommand() *cobra.Command {
	e := &explaining{app: a}
	command := &cobra.Command{
		Use: "explain MODEL DATA --row N | --row-id VALUE | --all", Short: "Say why a row got its answer", Args: arguments("MODEL", "DATA"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(exactlyOne(command, "--row", "--row-id", "--all"), needs(command, "--output", "--row", "--row-id")); err != nil {
				return err
			}
			return e.run(command.Context(), args)
		},
	}
	flags := command.Flags()
	flags.IntVar(&e.row, "row", 0, "the row's `number`, from 0, the header aside")
	flags.StringVar(&e.id, "row-id", "", "the row's `value` in the id column")
	flags.BoolVar(&e.all, "all", false, "explain every row")
	flags.StringVarP(&e.path, "output", "o", "", "also draw the explanation in this `file`: .png, .svg or .pdf")
	flags.IntVar(&e.samples, "reason-samples", 0, "the most `predictions` to spend on an SMNN's reasons for a row (default: up to 8192; 512 with --all)")
	flags.BoolVar(&e.noReasons, "no-reasons", false, "leave out an SMNN's reasons and nearest_other, which take nearly all the time")
	e.decision.register(flags)
	e.data.register(flags)
	return command
}

func (e *explaining) run(ctx context.Context, args []string) error {
	if e.row < 0 {
		return wrongCallf("--row is %d: rows count from 0", e.row)
	}
	if err := (smnn.ReasonOptions{Samples: e.samples}).Validate(); err != nil {
		return wrongCall{err}
	}
	if e.noReasons && e.samples != 0 {
		return wrongCallf("--reason-samples does nothing with --no-reasons: give one of them")
	}
	if e.all {
		e.samples = cmp.Or(e.samples, smnn.QuickSamples)
	}
	if e.path != "" {
		if err := checkPicture(e.path, args...); err != nil {
			return err
		}
	}
	m, err := e.decision.loadModel(args[0])
	if err != nil {
		return err
	}
	source, err := e.data.open(e.app, args[1:], new(m.Schema()))
	if err != nil {
		return err
	}
	if files := len(source.Files()); files > 1 {
		return wrongCallf("%s matches %d files, and a row's number counts within one: name that file", args[1], files)
	}
	if !e.all {
		row, err := e.find(source)
		if err == nil && e.path != "" {
			err = drawExplanation(ctx, m, row, e.path)
		}
		if err != nil {
			return err
		}
		return e.explain(ctx, m, row)
	}
	for part, err := range e.data.maxMemory.parts(source, m) {
		if err == nil {
			err = e.explain(ctx, m, part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// find returns the one row that the flags name. It reads to the end of the file,
// since a checksum there may show that the row is damaged.
func (e *explaining) find(source *read.Source) (found *dataset.Dataset, err error) {
	var last *dataset.Dataset
	for last, err = range source.Parts(e.data.maxMemory.partBytes(partBytes)) {
		if err != nil {
			return nil, err
		}
		if e.id != "" && last.IDs() == nil {
			return nil, last.Errorf(-1, "the rows have no ids: name their column with --id, or use --row")
		}
		for i := range last.Len() {
			if !e.isAsked(last, i) {
				continue
			}
			if found != nil {
				return nil, last.Errorf(-1, "rows %d and %d both have the id %q: choose one with --row", found.Position(0), last.Position(i), e.id)
			}
			if found, err = last.Subset([]int{i}); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case found != nil:
		return found, nil
	case e.id != "":
		return nil, last.Errorf(-1, "no row has the id %q: check its spelling", e.id)
	}
	return nil, last.Errorf(-1, "there is no row %d: rows count from 0 to %d", e.row, last.Position(last.Len()-1))
}

func (e *explaining) isAsked(data *dataset.Dataset, i int) bool {
	if e.id != "" {
		return data.IDs()[i] == e.id
	}
	return data.Position(i) == e.row
}

func (e *explaining) explain(ctx context.Context, m view, data *dataset.Dataset) error {
	device, err := e.device()
	if err != nil {
		return err
	}
	explanations, err := m.explain(ctx, data, device)
	if err != nil {
		return err
	}
	if network, ok := m.(smnnView); ok && !e.noReasons {
		e.noticeSlowness(data)
		reasons := smnn.ReasonOptions{Samples: e.samples, Backend: device}
		return e.printAll(ctx, data, network.withReasons(ctx, data, explanations, reasons))
	}
	return e.printAll(ctx, data, func(yield func(explanation, error) bool) {
		explanations(func(one explanation) bool { return yield(one, nil) })
	})
}

func (e *explaining) noticeSlowness(data *dataset.Dataset) {
	const manyRows = 500
	if data.Len() >= manyRows && !e.noticed {
		e.noticef("reasons take up to %d predictions for each row: --no-reasons leaves them out, and is far faster", e.samples)
		e.noticed = true
	}
}

func (e *explaining) printAll(ctx context.Context, data *dataset.Dataset, explanations iter.Seq2[explanation, error]) error {
	for one, err := range explanations {
		if err != nil {
			return err
		}
		if _, skipped := one.(skippedRow); skipped && !e.all {
			return data.Errorf(0, "the row lacks a value, so it has no answer to explain: fill it in")
		}
		err := e.print(one, func(p *page) {
			one.describe(p)
			if e.all {
				p.line()
			}
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
