package read

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/internal/option"
)

// Source is one or more files that count as one data set. The first settles
// the columns and their roles; the others must have those columns, in any
// order. A Source holds no file open, and serves one goroutine at a time.
type Source struct {
	paths   []string
	options Options
	schema  dataset.Schema
}

// NewSource takes paths as [File] does, and patterns such as "day-*.csv", whose
// files come in the order of their names.
func NewSource(paths []string, options Options) (*Source, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	s := &Source{options: options}
	for _, path := range paths {
		matches := []string{path}
		if _, err := os.Stat(path); err != nil && strings.ContainsAny(path, "*?[") {
			matches, _ = filepath.Glob(path)
			if matches == nil {
				return nil, fmt.Errorf("no file matches %q: check the pattern", path)
			}
		} else if err != nil && path != "-" {
			return nil, err
		}
		s.paths = append(s.paths, matches...)
	}
	switch {
	case s.paths == nil:
		return nil, errors.New("there is no data: give a file")
	case len(s.paths) > 1 && options.LabelsFile != "":
		return nil, errors.New(option.LabelsFile + " suits one file of data: with several, put the labels in a column and give " + option.Label)
	}
	return s, nil
}

// Files returns the paths, with each pattern expanded.
func (s *Source) Files() []string { return slices.Clone(s.paths) }

// All reads every row into one dataset.
func (s *Source) All() (*dataset.Dataset, error) {
	var parts []*dataset.Dataset
	for part, err := range s.Parts(0) {
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return s.options.settled(parts[0], s.schema)
	}
	return dataset.Join(s.schema, parts...)
}

// Parts reads the rows in order, in datasets of about so many bytes, counting
// eight for a value; 0 gives one for each file. No part spans two files. Tables of
// text, Parquet, .npy and IDX need no more memory however long they are; a file of
// another format comes as one part, after a notice. An error ends the sequence.
//
// Without Options.Like, the first part settles which columns hold numbers, and a
// category keeps its index in all later parts. Under [Auto], files with columns of
// text are read through once beforehand, so that all their rows settle it.
func (s *Source) Parts(bytes int) iter.Seq2[*dataset.Dataset, error] {
	return s.parts(bytes, func(p *pass) error {
		for _, path := range s.paths {
			if err := p.readPath(path); err != nil {
				return err
			}
		}
		return nil
	})
}

// Len returns the number of rows, if every file is .npy or IDX and so declares
// them at its top.
func (s *Source) Len() (rows int, ok bool) {
	for _, path := range s.paths {
		count := format.DeclaredRows(path)
		if count == 0 {
			return 0, false
		}
		rows += count
	}
	return rows, true
}

// Range is Parts for the rows from first up to end, counted through all the
// files. It needs a source that knows its Len. It reads no other rows, but for
// the first few, which show any id, and those that gzip makes it. No column is
// left out for being empty, so all ranges agree.
func (s *Source) Range(first, end, bytes int) iter.Seq2[*dataset.Dataset, error] {
	return s.parts(bytes, func(p *pass) error {
		rows, ok := s.Len()
		if !ok {
			return errors.New("only .npy and IDX files can be read by range: read all the parts, and keep those that you need")
		}
		if first < 0 || first > end || end > rows {
			return fmt.Errorf("there are no rows from %d up to %d: the data has %d", first, end, rows)
		}
		above := 0
		for _, path := range s.paths {
			count := format.DeclaredRows(path)
			p.only = &format.Span{First: max(first-above, 0), End: min(end-above, count)}
			above += count
			// The first file gives the columns their roles, even if none of its rows is wanted.
			if p.only.First >= p.only.End && p.roles != nil {
				continue
			}
			if err := p.readPath(path); err != nil {
				return err
			}
		}
		return nil
	})
}

// Schema describes the rows that the last call of All, Parts or Range read to
// its end, with all their classes and categories in the order and spelling that
// reading them whole gives, and rare ones pooled. [dataset.Dataset.Match] brings a part to it.
func (s *Source) Schema() dataset.Schema { return s.schema }

func (s *Source) parts(bytes int, read func(*pass) error) iter.Seq2[*dataset.Dataset, error] {
	return func(yield func(*dataset.Dataset, error) bool) {
		p, err := readInPasses(s.paths, s.options, max(bytes, 0), func(part *dataset.Dataset) bool { return yield(part, nil) }, read)
		if err == nil {
			s.schema = *p.schema
		} else if !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}
