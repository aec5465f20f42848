package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// writeWideProfile is profile --wide: a line for each sample, with its share in each segment. It streams.
func (a *app) writeWideProfile(ctx context.Context, m *stm.Model, flags dataFlags, paths []string, options stm.ProfileOptions, output string) error {
	if options.Within == "" {
		return wrongCallf("--wide writes a line for each sample: say what they are, as with --group file")
	}
	flags.Keep = columnsToGroupBy(options.Within, paths, flags.Options, m.Schema())
	source, err := flags.open(a, paths, new(m.Schema()))
	if err != nil {
		return err
	}
	c, err := m.Composition(ctx, flags.maxMemory.partsFor(source, newMapView(m), a.namesCard()), options)
	if err != nil {
		return err
	}
	prefix := "unit_"
	if options.BySegment {
		prefix = "segment_"
	}
	header := []string{"rows"}
	for _, group := range c.Groups {
		header = append(header, prefix+group)
	}
	header = slices.Insert(header, 0, unusedName(header, c.Within))
	return a.writeTable(output, table{header: header, keys: 2, write: func(w rowWriter) {
		for s, sample := range c.Samples {
			total := floats.Sum(c.Rows[s])
			w.Text(sample)
			w.Float(total)
			for _, rows := range c.Rows[s] {
				w.Float(rows / total)
			}
			w.EndRow()
		}
	}})
}

// keepForProfile keeps the model's own columns as text only if --group may name one, since that is slow.
func (f *dataFlags) keepForProfile(group string, schema dataset.Schema) {
	isFile := func(name string) bool { return strings.EqualFold(name, stm.WithinFile) }
	if group == "" || group == stm.WithinFile && !slices.ContainsFunc(schema.Names(), isFile) {
		f.KeepOthers = true
	} else {
		f.Keep = []string{"all"}
	}
}

// columnsToGroupBy returns what to keep of DATA, since keeping every column as text takes far longer than the rest.
func columnsToGroupBy(group string, paths []string, options read.Options, schema dataset.Schema) []string {
	if group != stm.WithinFile {
		return []string{group}
	}
	// The word means the files' names unless a column has it, which the first row shows.
	options.Keep = []string{group}
	options.Like = &schema
	source, err := read.NewSource(paths, options)
	if err != nil || !isRegularFile(source.Files()[0]) {
		// A pipe cannot be read twice.
		return []string{"all"}
	}
	for _, err := range source.Parts(1) {
		if err == nil {
			return options.Keep
		}
	}
	return nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && path != "-"
}
