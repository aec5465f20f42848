package dataset

import (
	"bytes"
	"encoding/gob"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spool"
)

// store holds parts in memory until they pass its room, and then all of them in a file.
type store struct {
	// room is 0 for no limit.
	room, used int64
	// partBytes caps a part that is handed out, counting eight for a value; 0 is no cap.
	partBytes int
	rows      int
	held      []*Dataset
	file      *spool.File
	written   []address
}

// address is where a part lies in the file: its packed form, then its values.
type address struct {
	offset int64
	packed int
}

func (s *store) add(part *Dataset) (err error) {
	s.rows += part.rows
	s.used += part.size()
	s.held = append(s.held, part)
	if s.file == nil && (s.room == 0 || s.used <= s.room) {
		return nil
	}
	if s.file == nil {
		if s.file, err = spool.Create(); err != nil {
			return err
		}
	}
	for _, part := range s.held {
		if err := s.write(part); err != nil {
			return err
		}
	}
	s.held = nil
	return nil
}

// size is about the memory that the rows take.
func (d *Dataset) size() int64 {
	// A row may have a label, a position and a file; text has a header and some letters.
	perRow := 28 + 8*(len(d.anchorValues)+d.numbers.count()) + 40*(len(d.kept)+min(1, len(d.ids)))
	starts, indices := d.Pattern()
	return int64(len(d.valueBytes()) + 8*len(starts) + 4*len(indices) + d.rows*perRow)
}

func (s *store) write(part *Dataset) error {
	for rows := range part.parts(s.partBytes, len(part.schema.Columns)) {
		var packed bytes.Buffer
		if err := gob.NewEncoder(&packed).Encode(rows.pack()); err != nil {
			return err
		}
		s.written = append(s.written, address{s.file.Size(), packed.Len()})
		if err := s.file.Append(packed.Bytes()); err != nil {
			return err
		}
		if err := s.file.Append(rows.valueBytes()); err != nil {
			return err
		}
	}
	return nil
}

// parts is Blocks of about so many bytes. It counts so many values for a row.
func (d *Dataset) parts(bytes, width int) iter.Seq[*Dataset] {
	most := d.rows
	if bytes > 0 {
		most = d.rowsWithin(bytes, width)
	}
	return d.Blocks(most)
}

// Blocks cuts the rows into datasets of up to so many, which share their memory and their classes.
func (d *Dataset) Blocks(rows int) iter.Seq[*Dataset] {
	most := max(1, rows)
	return func(yield func(*Dataset) bool) {
		for first := 0; first < d.rows; first += most {
			if !yield(d.view(first, min(d.rows, first+most))) {
				return
			}
		}
	}
}

func (d *Dataset) view(first, end int) *Dataset {
	v, width := *d, len(d.schema.Columns)
	v.rows = end - first
	v.first = d.first + first
	v.values = d.values.slice(first*width, end*width)
	v.labels, v.ids = between(d.labels, first, end), between(d.ids, first, end)
	v.positions = between(d.positions, first, end)
	v.files = between(d.files, first, end)
	v.numbers = d.numbers.each(func(all []float64) []float64 { return all[first:end] })
	v.kept = nil
	v.anchorValues = nil
	for _, c := range d.kept {
		c.Cells = between(c.Cells, first, end)
		c.Values = between(c.Values, first, end)
		v.kept = append(v.kept, c)
	}
	for _, c := range d.anchorValues {
		v.anchorValues = append(v.anchorValues, NumberColumn{c.Name, c.Values[first:end]})
	}
	return &v
}

func between[T any](all []T, first, end int) []T {
	if all == nil {
		return nil
	}
	return all[first:end]
}

func (s *store) parts() iter.Seq2[*Dataset, error] {
	return func(yield func(*Dataset, error) bool) {
		for _, held := range s.held {
			for part := range held.parts(s.partBytes, len(held.schema.Columns)) {
				if !yield(part, nil) {
					return
				}
			}
		}
		var spare values
		for _, where := range s.written {
			part, err := s.read(where, spare)
			if !yield(part, err) || err != nil {
				return
			}
			spare = part.values
		}
	}
}

func (s *store) read(where address, spare values) (*Dataset, error) {
	message := make([]byte, where.packed)
	if err := s.file.Read(message, where.offset); err != nil {
		return nil, err
	}
	var p packed
	if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&p); err != nil {
		return nil, err
	}
	part := p.unpack(spare)
	return part, s.file.Read(part.valueBytes(), where.offset+int64(where.packed))
}

// packed is a Dataset on its way to a file or another rank. Its values go beside it.
type packed struct {
	Description
	Rows, ValueSize int
	Classes         []int32
	Positions       []int
	Files           []string
	Gaps            bool
	Numbers         rowNumbers
	// Pattern has no starts unless the rows are sparse.
	Pattern pattern
}

func (d *Dataset) pack() packed {
	starts, indices := d.Pattern()
	held := d.rows * len(d.schema.Columns)
	if d.IsSparse() {
		held = len(indices)
	}
	return packed{
		Description: Description{Schema: d.schema, IDs: d.ids, File: d.file, FirstRow: d.first, Ignored: d.ignored, Kept: d.kept, AnchorValues: d.anchorValues},
		Rows:        d.rows, ValueSize: len(d.valueBytes()) / max(1, held), Pattern: pattern{starts, indices},
		Classes: d.labels, Positions: d.positions, Files: d.files, Gaps: d.gaps, Numbers: d.numbers,
	}
}

// unpack leaves the values to be filled in. It reuses spare's memory if that has their type.
func (p packed) unpack(spare values) *Dataset {
	d := &Dataset{
		schema: p.Schema, ids: p.IDs, file: p.File, first: p.FirstRow, ignored: p.Ignored, kept: p.Kept, anchorValues: p.AnchorValues,
		rows: p.Rows, labels: p.Classes, positions: p.Positions, files: p.Files, gaps: p.Gaps, numbers: p.Numbers,
	}
	if p.Pattern.Starts != nil {
		d.values = blankSparse(p.Pattern, p.ValueSize, len(p.Columns))
		return d
	}
	switch count := p.Rows * len(p.Columns); p.ValueSize {
	case 1:
		d.values = reuse[uint8](spare, count)
	case 4:
		d.values = reuse[float32](spare, count)
	default:
		d.values = reuse[float64](spare, count)
	}
	return d
}

func reuse[T Number](spare values, count int) cells[T] {
	old, _ := spare.(cells[T])
	return slices.Grow(old[:0], count)[:count]
}

func (d *Dataset) valueBytes() []byte { return d.values.memory() }
