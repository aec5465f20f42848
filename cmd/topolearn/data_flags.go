package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// dataFlags says how to read DATA.
type dataFlags struct {
	read.Options
	maxMemory memoryFlag
	flags     *pflag.FlagSet
}

// register adds the flags of every command that reads data.
func (f *dataFlags) register(all *pflag.FlagSet) {
	flags := pflag.NewFlagSet("data", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&f.Label, "label", "", "the `column` of classes: its name, its position from 1, or last")
	flags.StringVar(&f.Target, "target", "", "the `column` of numbers to predict, in place of --label")
	flags.StringVar(&f.LabelsFile, "labels", "", "a `file` with a label for each row, or with --target a number")
	flags.BoolVar(&f.ExactLabels, "exact-labels", false, "keep labels apart that differ only in letter case or outer spaces, and take numbers for classes however many there are")
	flags.BoolVar(&f.MergeLabels, "merge-labels", false, "take labels that differ only in letter case as one class, even short codes such as A and a")
	flags.StringVar(&f.ID, "id", "", "the `column` that names the rows (default: an id that does not repeat)")
	flags.StringSliceVar(&f.Columns, "columns", nil, "use only these `columns`: names, positions, ranges (5..34) or patterns (CD*)")
	flags.StringSliceVar(&f.Ignore, "ignore", nil, "leave out these `columns`")
	flags.StringVar((*string)(&f.Missing), "missing", "", "the `rule` for a missing value: keep (the default), refuse, drop or mean")
	flags.StringSliceVar(&f.MissingValues, "missing-values", nil, "further `markers` for a missing value, words or numbers, such as unknown,-999")
	flags.Func("image-shape", "each row is an image of this `HxW` or HxWxCHANNELS", func(text string) (err error) {
		f.ImageShape, err = parseSizes(text)
		return err
	})
	flags.StringVar(&f.Separator, "separator", "", "the `character` between cells, or tab or space (default: found from the file)")
	flags.StringVar(&f.Decimal, "decimal", "", "the decimal `mark`: point or comma (default: found from the file)")
	flags.StringVar(&f.Header, "header", "", "`yes` or no: whether the first row names the columns (default: found from the file)")
	flags.StringVar(&f.Totals, "totals", totalsDefault(all.Name()), "`yes`, no or auto: whether a table ends in a row of totals, which is left out")
	flags.StringVar(&f.Notes, "notes", "auto", "`auto` passes over units under the header and notes under the table; no takes them for rows")
	flags.IntVar(&f.SkipLines, "skip-lines", 0, "lines above the table")
	flags.StringVar(&f.Encoding, "encoding", "", "the `encoding` of text that is not Unicode, such as windows-1252")
	flags.StringVar(&f.Sheet, "sheet", "", "the workbook's `sheet`")
	flags.StringVar(&f.Array, "array", "", "the `name` of the array in an .npz archive")
	flags.StringVar(&f.Compensate, "compensate", "", "take the spillover off each FCS file by its own matrix; =`no` if that is done already (default: as for the model)")
	flags.Lookup("compensate").NoOptDefVal = "yes"
	f.maxMemory.register(flags)
	f.flags = flags
	all.AddFlagSet(flags)
}

// totalsDefault lets the commands that answer row by row keep a line for the totals.
func totalsDefault(command string) string {
	if command == "predict" || command == "explain" {
		return ""
	}
	return "auto"
}

// checkUnused refuses these flags in a call that has no DATA.
func (f *dataFlags) checkUnused() (err error) {
	f.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = wrongCallf("--%s says how to read DATA, and there is none: name the data after the model", flag.Name)
		}
	})
	return err
}

// inputs lists the files that a call with these arguments reads.
func (f *dataFlags) inputs(args []string) []string { return append(slices.Clone(args), f.LabelsFile) }

// open names the files of DATA. like is a model's schema, or nil for training.
func (f *dataFlags) open(a *app, paths []string, like *dataset.Schema) (*read.Source, error) {
	options := f.Options
	options.Like, options.Notice = like, a.notice
	if err := options.Validate(); err != nil {
		return nil, wrongCall{err}
	}
	if like != nil && like.TargetColumn != "" && f.Label != "" {
		return nil, wrongCallf("the model predicts a number, not a class: give --target in place of --label")
	}
	if like != nil && like.TargetColumn == "" && f.Target != "" {
		return nil, wrongCallf("the model was not trained with --target, so it predicts no number: leave it out, or give --label for classes")
	}
	source, err := read.NewSource(paths, options)
	if absent := new(*fs.PathError); errors.As(err, absent) && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s: check its name, or put -o before a file to write", (*absent).Path)
	}
	return source, err
}

// readFor reads all of DATA as a model takes it.
func (f *dataFlags) readFor(a *app, paths []string, schema dataset.Schema) (*dataset.Dataset, error) {
	source, err := f.open(a, paths, &schema)
	if err != nil {
		return nil, err
	}
	if f.maxMemory > 0 {
		a.notice("this command cannot stream, so it holds all the rows whatever --max-memory says")
	}
	return source.All()
}
