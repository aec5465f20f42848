package format

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

// bodyRecords fills batches with a table's records, less its footnotes. Only the
// end of the file shows a line to be a footnote, so those that may be are held
// back until then, or until a row follows. An ordinary batch costs a look at its last record.
type bodyRecords struct {
	layout
	in *Input
	// held are the latest records, none of which holds data.
	held []sniff.Row
	// lastLine is where the last record that was given out ends.
	lastLine int
	ended    bool
}

// fill leaves the batch empty only at the end of the file.
func (s *bodyRecords) fill(b *batch, size int) {
	b.truncate(0)
	for len(b.ends) == 0 && (!s.ended || len(s.held) > 0) {
		if len(s.held) == 0 {
			s.take(b, size)
			s.holdBack(b)
		}
		s.settleHeld(b, size)
	}
}

func (s *bodyRecords) take(b *batch, size int) {
	for len(b.text) < size {
		next, ok := s.in.text.Next()
		if !ok {
			s.ended = true
			return
		}
		b.add(next)
	}
}

// holdBack takes off a batch the records that follow its last row of data.
func (s *bodyRecords) holdBack(b *batch) {
	for at := len(b.ends) - 1; at >= 0; at-- {
		r := s.copyOf(b.record(at))
		if sniff.FilledWidth(r.Cells) > 0 {
			if len(s.held) == sniff.MostFootnoteLines || s.Footnotes.HoldsData(r) {
				s.lastLine = r.LastLine()
				break
			}
			s.held = append(s.held, r)
		}
		b.truncate(at)
	}
	slices.Reverse(s.held)
}

// settleHeld reads on until it is clear what the held records are, or the batch is full.
func (s *bodyRecords) settleHeld(b *batch, size int) {
	for len(s.held) > 0 && len(b.text) < size {
		next, ok := s.in.text.Next()
		if !ok {
			s.ended = true
			s.leaveOutFootnotes(b)
			return
		}
		r := s.copyOf(next)
		if sniff.FilledWidth(r.Cells) == 0 {
			continue
		}
		s.held = append(s.held, r)
		if s.Footnotes.HoldsData(r) {
			s.release(b, len(s.held))
		} else if len(s.held) > sniff.MostFootnoteLines {
			s.release(b, 1)
		}
	}
}

func (s *bodyRecords) leaveOutFootnotes(b *batch) {
	if s.lastLine == 0 {
		// A note needs a row above it.
		s.release(b, 1)
	}
	s.release(b, s.Footnotes.Start(s.held, s.lastLine))
	if len(s.held) > 0 {
		first := s.held[0]
		s.in.Noticef("passed over the notes from line %d of %s to its end: %s; if they are rows, give "+option.Notes+" no", first.Line, s.in.Name, quote.List(string(bytes.TrimRight(first.Text, ",;|\t "))))
	}
	s.held = nil
}

// release gives the first of the held records to a batch.
func (s *bodyRecords) release(b *batch, count int) {
	for _, r := range s.held[:count] {
		b.add(r.Record)
		s.lastLine = r.LastLine()
	}
	s.held = s.held[count:]
}

func (s *bodyRecords) copyOf(r sniff.Record) sniff.Row {
	r.Text = bytes.Clone(r.Text)
	return s.rowOf(r)
}
