package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

type segmenting struct {
	*app
	data       dataFlags
	path, from string
	count      int
	options    stm.SegmentOptions
}

func (a *app) segmentCommand() *cobra.Command {
	s := &segmenting{app: a, options: stm.SegmentOptions{Notice: a.notice}}
	command := &cobra.Command{
		Use: "segment MODEL [DATA...] --segments K|auto | --from FILE -o MODEL", Short: "Group a map's units, without retraining", Args: modelThenData,
		Long: "Group a map's units, without retraining. With DATA, such as the training rows, also measure the\n" +
			"segments' silhouette, and their stability: the agreement between refits on resampled rows.",
		Example: "  topolearn segment customers.topo customers.csv --segments auto -o customers.topo",
		RunE: func(command *cobra.Command, args []string) error {
			err := cmp.Or(exactlyOne(command, "--segments", "--from"), needs(command, "--connected", "--segments"), needs(command, "--linkage", "--segments"))
			if err := cmp.Or(err, s.checkCall(args)); err != nil {
				return err
			}
			return s.run(command.Context(), args)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&s.path, "output", "o", "", "the model `file` to write")
	segmentFlags(flags, &s.count, &s.options.Linkage, &s.options.Connected, &s.options.Refits)
	flags.StringVar(&s.from, "from", "", "a CSV `file` of unit,segment; a segment may be a name")
	s.data.register(flags)
	s.data.registerWeights(flags)
	return command
}

func (s *segmenting) checkCall(args []string) error {
	if err := s.options.Validate(); err != nil {
		return wrongCall{err}
	}
	switch {
	case s.path == "":
		return wrongCallf("name the model file to write with -o; it may be the same one")
	case len(args) == 1 && (s.options.Refits > 0 || s.data.Weights != ""):
		return wrongCallf("--refits and --weights need rows: name the data after the model")
	case len(args) == 1:
		return cmp.Or(s.data.checkUnused(), checkModelOutput(s.path, s.from))
	}
	return checkModelOutput(s.path, append(s.data.inputs(args[1:]), s.from)...)
}

func (s *segmenting) run(ctx context.Context, args []string) error {
	m, err := stm.Load(args[0])
	if err != nil {
		return err
	}
	var data *dataset.Large
	if len(args) > 1 {
		if data, err = s.load(ctx, m, args[1:]); err != nil {
			return err
		}
		defer data.Close()
	}
	m, assessment, err := s.segment(ctx, m, data)
	if err != nil {
		return err
	}
	if err := m.Save(s.path); err != nil {
		return err
	}
	return s.printSegments(m, assessment)
}

func (s *segmenting) load(ctx context.Context, m *stm.Model, paths []string) (_ *dataset.Large, err error) {
	if s.options.Backend, err = s.device(); err != nil {
		return nil, err
	}
	s.data.LikeWeights = true
	source, err := s.data.open(s.app, paths, new(m.Schema()))
	if err != nil {
		return nil, err
	}
	return s.loadLarge(ctx, source, s.data.maxMemory, wholeRowsNeed{})
}

// segment takes nil for no data. The assessment is nil if there is none.
func (s *segmenting) segment(ctx context.Context, m *stm.Model, data *dataset.Large) (_ *stm.Model, _ *stm.Assessment, err error) {
	switch {
	case s.count == stm.Auto:
		if data == nil {
			s.notice("there are no rows to judge by: for a surer choice, name the data after the model")
		}
		segmented, chosen, err := m.ChooseSegments(ctx, data, s.options)
		return segmented, &chosen, err
	case s.from != "":
		m, err = segmentsFromFile(m, s.from)
	default:
		m, err = m.SegmentBy(ctx, s.count, s.options)
	}
	if err != nil || data == nil {
		return m, nil, err
	}
	assessment, err := m.Assess(ctx, data, s.options)
	return m, &assessment, err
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

func (a *app) printSegments(m *stm.Model, assessment *stm.Assessment) error {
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
	result := struct {
		Model    string    `json:"model"`
		Segments []segment `json:"segments"`
		*stm.Assessment
	}{m.Checksum(), segments, assessment}
	return a.print(result, func(p *page) {
		p.line("segment", "units", "training rows")
		for _, s := range segments {
			p.line(s.Segment, s.Units, s.Rows)
		}
		describeAssessment(p, assessment)
	})
}
