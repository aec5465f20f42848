package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/topolearn/topolearn/engine/stm"
)

func (a *app) segmentCommand() *cobra.Command {
	var path, from string
	var count int
	var options stm.SegmentOptions
	command := &cobra.Command{
		Use: "segment MODEL --segments K | --from FILE -o MODEL", Short: "Group a map's units, without retraining", Args: arguments("MODEL"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(exactlyOne(command, "--segments", "--from"), needs(command, "--connected", "--segments"), needs(command, "--linkage", "--segments")); err != nil {
				return err
			}
			if err := options.Validate(); err != nil {
				return wrongCall{err}
			}
			if path == "" {
				return wrongCallf("name the model file to write with -o; it may be the same one")
			}
			if err := checkModelOutput(path, from); err != nil {
				return err
			}
			m, err := stm.Load(args[0])
			if err != nil {
				return err
			}
			if from != "" {
				m, err = segmentsFromFile(m, from)
			} else {
				m, err = m.SegmentBy(command.Context(), count, options)
			}
			if err != nil {
				return err
			}
			if err := m.Save(path); err != nil {
				return err
			}
			return a.printSegments(m)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&path, "output", "o", "", "the model `file` to write")
	segmentFlags(flags, &count, &options.Linkage, &options.Connected)
	flags.StringVar(&from, "from", "", "a CSV `file` of unit,segment; a segment may be a name")
	return command
}

// segmentFlags are those that train shares.
func segmentFlags(flags *pflag.FlagSet, count *int, linkage *stm.Linkage, connected *bool) {
	countFlag(flags, count, "segments", "join the units into this `many` segments")
	flags.StringVar((*string)(linkage), "linkage", "", "`how` units are joined: kmeans (the default), ward, or average for well-parted groups of very unequal size")
	flags.BoolVar(connected, "connected", false, "keep each segment in one piece on the grid, by Ward's method")
}

func segmentsFromFile(m *stm.Model, path string) (*stm.Model, error) {
	file, columns, err := readCells(path, "unit", "segment")
	if err != nil {
		return nil, err
	}
	names := make([]string, m.Settings().Units)
	for i, cell := range columns[0] {
		unit, err := strconv.Atoi(strings.TrimSpace(cell))
		if err != nil || unit < 0 || unit >= len(names) {
			return nil, file.Errorf(i, "%q is not a unit: they count from 0 to %d", cell, len(names)-1)
		}
		if names[unit] != "" {
			return nil, file.Errorf(i, "unit %d has a second segment: give each unit one", unit)
		}
		names[unit] = strings.TrimSpace(columns[1][i])
	}
	if m, err = m.WithSegments(names); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (a *app) printSegments(m *stm.Model) error {
	type segment struct {
		Segment string `json:"segment"`
		Units   int    `json:"units"`
		Rows    int    `json:"rows"`
	}
	names := m.Segments()
	segments := make([]segment, len(names))
	for _, unit := range m.Units() {
		s := &segments[slices.Index(names, unit.Segment)]
		s.Segment = unit.Segment
		s.Units++
		s.Rows += unit.Hits
	}
	return a.print(map[string]any{"model": m.Checksum(), "segments": segments}, func(p *page) {
		p.line("segment", "units", "training rows")
		for _, s := range segments {
			p.line(s.Segment, s.Units, s.Rows)
		}
	})
}
