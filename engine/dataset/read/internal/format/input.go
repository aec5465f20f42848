package format

import (
	"bytes"
	"io"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// Input is a file, with all that its reader may need to know.
type Input struct {
	*input.File
	sniff.Options
	// These are as in package read.
	Sheet, Array, Label, Target, Totals, Compensate string
	Like                                            *dataset.Schema
	// First is nil unless another file of the same data came before this one.
	First *FirstFile
	// PartBytes is the size of a part, or 0 for the whole file as one.
	PartBytes int
	// Only, if set, is the rows wanted of a file that has [DeclaredRows].
	Only *Span

	// text is set once the file has turned out to be text.
	text *sniff.Records
}

// FirstFile is what the first of several files settled.
type FirstFile struct {
	Name    string
	Columns []string
	// These name the array that gave its labels or its targets, if one did.
	LabelArray, TargetArray string
	// PictureBits is as in a dataset.Schema.
	PictureBits int
}

// Span is the rows from First up to End.
type Span struct{ First, End int }

// cannotStream makes the input come as one part, and says so if parts were wanted.
func (in *Input) cannotStream(what string) {
	if in.PartBytes > 0 {
		in.Noticef("%s cannot be read in parts, so all of %s is held in memory", what, in.Name)
	}
	in.PartBytes = 0
}

// partRows is how many rows of so many columns make a part.
func (in *Input) partRows(columns int) int {
	// What a row costs besides its values: its label, its id, its results.
	const rowBytes = 64
	if in.PartBytes == 0 {
		return input.MaxCells
	}
	return max(1, in.PartBytes/(8*columns+rowBytes))
}

// whole is for the formats that keep their table of contents at the end.
func (in *Input) whole() (*io.SectionReader, error) {
	if in.CanSeek() {
		return io.NewSectionReader(in.Stored, 0, in.Length), nil
	}
	in.cannotStream("piped or compressed Parquet")
	most := int64(math.MaxInt64)
	if in.Compressed {
		most = input.MaxWorkbookBytes
	}
	all, err := io.ReadAll(io.LimitReader(in, most))
	if err != nil {
		return nil, in.Unreadable(err)
	}
	if int64(len(all)) == most {
		return nil, in.Errorf(0, "the file unpacks to more than the limit of %d GiB: unpack it first", most>>30)
	}
	return io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all))), nil
}

// noticeUnused speaks of an option that was set for another format.
func (in *Input) noticeUnused(name, value, suits string) {
	if value != "" {
		in.NoticeOnce(name, "warning: %s has no effect on %s, which is not %s", name, in.Name, suits)
	}
}
