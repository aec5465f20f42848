package format

import (
	"errors"
	"io"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/fcs"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

func isFCS(in *Input) bool {
	start, _ := in.Peek(fcs.SignatureBytes)
	return fcs.Is(start)
}

// readFCS gives a row for each event of a cytometer, and a column for each channel.
func readFCS(in *Input, to Sink) error {
	if !in.CanSeek() {
		in.cannotStream("a piped or compressed FCS file")
	}
	contents, err := in.whole()
	if err != nil {
		return err
	}
	file, err := fcs.Open(contents)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return in.Unreadable(err)
	} else if err != nil {
		return in.Errorf(0, "%v", err)
	}
	if _, _, err := in.CheckShape([]int{file.Events, len(file.Channels)}); err != nil {
		return err
	}
	if file.HasMore {
		in.Noticef("warning: %s holds several data sets, and only the first is read: export each as a file of its own", in.Name)
	}
	compensation, spillover, err := chooseCompensation(in, file)
	if err != nil {
		return err
	}
	h := fcsHeading(file.Channels)
	if err := noticeClock(in, h, to); err != nil {
		return err
	}
	size := in.partRows(len(h.Names))
	for first := 0; first < file.Events; first += size {
		a := &array{Heading: h, first: first, rows: min(size, file.Events-first), total: file.Events, spillover: spillover}
		if a.values, err = readEvents(file, Span{first, first + a.rows}, compensation); err != nil {
			return in.Unreadable(err)
		}
		if err := a.deliver(in, to); err != nil {
			return err
		}
	}
	return nil
}

// fcsHeading leaves the clock unused, since it would sort cells by when they passed the laser.
func fcsHeading(channels []fcs.Channel) sniff.Heading {
	h := sniff.NamedHeading(fcs.Names(channels))
	h.Index = nil
	for j, channel := range channels {
		if channel.IsTime() {
			h.Unused = append(h.Unused, j)
		}
	}
	return h
}

// noticeClock speaks only where the clock is all that training leaves out, and so the user chose no columns.
func noticeClock(in *Input, h sniff.Heading, to Sink) error {
	wanted, err := to.Choose(h, nil)
	if err == nil && in.Like == nil && h.Unused != nil && len(wanted.Numeric) == len(h.Names)-len(h.Unused) {
		in.NoticeOnce("clock", "left out for being the cytometer's clock: %s; to train on it, list it in "+option.Columns, quote.List(h.NamesOf(h.Unused)...))
	}
	return err
}

// chooseCompensation returns nil unless the options or the model ask for it.
func chooseCompensation(in *Input, file *fcs.File) (*fcs.Compensation, dataset.Spillover, error) {
	switch {
	case in.Compensate == "yes" || in.Compensate == "" && in.wantsCompensated():
		compensation, err := file.Compensation()
		if err != nil && in.Compensate == "" {
			return nil, "", in.Errorf(0, "the model was trained on compensated events, and %v: export the file with its matrix, or if it is compensated already, give "+option.Compensate+"=no", err)
		} else if err != nil {
			return nil, "", in.Errorf(0, "%v: export the file with its matrix, or if it is compensated already, leave out "+option.Compensate, err)
		}
		return compensation, dataset.SpilloverRemoved, nil
	case in.Compensate == "" && file.Spills():
		if in.Like == nil || in.Like.Spillover != dataset.SpilloverLeft {
			in.NoticeOnce("spillover", "warning: the spillover matrix of %s is not applied: give "+option.Compensate+", or "+option.Compensate+"=no if its events are compensated already", in.Name)
		}
		return nil, dataset.SpilloverLeft, nil
	}
	return nil, "", nil
}

// wantsCompensated reports whether the rows are for a model that was trained on compensated events.
func (in *Input) wantsCompensated() bool {
	return in.Like != nil && in.Like.Spillover == dataset.SpilloverRemoved
}

func readEvents(file *fcs.File, rows Span, compensation *fcs.Compensation) (Numbers, error) {
	if file.FitsFloat32() {
		values, err := fcs.ReadEvents[float32](file, rows.First, rows.End, compensation)
		return matrix[float32](values), err
	}
	values, err := fcs.ReadEvents[float64](file, rows.First, rows.End, compensation)
	return matrix[float64](values), err
}
