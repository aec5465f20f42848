// Package format has a reader for each format of data, which gives a [Sink] the
// file's columns and then its rows.
//
// To add a format, write a file with its two functions, and list them in
// binaryFormats, declaredFormats or textFormats. Most need only fill in an array, as picture.go
// does, or a table's layout, as sompak.go does; parquet.go makes its own parts.
package format

import (
	"bytes"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// reader is the two functions of a format.
type reader struct {
	// is tells the format by the file's contents. It only looks ahead.
	is   func(*Input) bool
	read func(*Input, Sink) error
}

// binaryFormats are tried in order on the first bytes of all but an archive. Any other file is text.
var binaryFormats = []reader{
	{isBinaryArray, readBinaryArray},
	{isParquet, readParquet},
	{isPicture, readPicture},
	{isFCS, readFCS},
	{isModel, refuseModel},
}

// declaredFormats are text that names its format at the top, and has its own rules for quotes.
var declaredFormats = []reader{
	{isARFF, readARFF},
	{isMatrixMarket, readMatrixMarket},
}

// textFormats are tried in order on the first records. Any other text is a plain table.
var textFormats = []reader{
	{isSparse, readSparse},
	{isESOM, readESOM},
	{isSOMPAK, readSOMPAK},
}

// Sink takes what a format reads.
type Sink interface {
	// Choose is told of the columns, and answers which to read. It comes before
	// Take, and gives the same answer if it is asked again.
	Choose(sniff.Heading, *sniff.FirstRows) (Wanted, error)
	// Take is given the rows, in order, and may change them. An error ends the reading.
	Take(*Part) error
}

// Wanted is the columns to read as numbers and those to read as text. One may be both.
type Wanted struct {
	Numeric, Textual []int
	// Tentative are those of Textual that may yet be left out, so their encoding is not checked.
	Tentative map[int]bool
	// Markers are further words for a missing number.
	Markers spelling.Markers
	// Label is the column whose outer spaces may matter, or sniff.None.
	Label int
	// Weight is the column that must not be negative, or sniff.None.
	Weight int
	// Counted says that every Part needs its Total, because a file of text has the labels.
	Counted bool
	// Rewrites says that the sink will change values, to number categories or to mark gaps.
	Rewrites bool
}

// Part is some rows of a file.
type Part struct {
	// These are the rows from First on, of a file that has Total; 0 if not yet known.
	First, Rows, Total int
	// Values and Tallies have a column for each of Wanted.Numeric.
	Values  Numbers
	Tallies []sniff.Tally
	// Texts has the cells of each of Wanted.Textual, whose numbers are in Notation.
	Texts    map[int][]string
	Notation spelling.Notation
	// RowShape is the lengths of the axes within a row of an array.
	RowShape []int
	// PictureBits is as in a dataset.Schema.
	PictureBits int
	// Spillover is as in a dataset.Schema.
	Spillover dataset.Spillover
	// Labels and IDs are those that a format carries apart from its columns.
	Labels, IDs []string
	// Last is set in the last part of a table, which may end in a row of totals.
	Last *LastRow
}

func (w Wanted) newPart(first int) *Part {
	return &Part{First: first, Tallies: make([]sniff.Tally, len(w.Numeric)), Texts: map[int][]string{}}
}

// Read finds the input's format, and gives its rows to the sink.
func Read(in *Input, to Sink) error {
	if isArchive(in) {
		return readArchive(in, to)
	}
	in.noticeUnused(option.Sheet, in.Sheet, "a workbook")
	in.noticeUnused(option.Array, in.Array, "an .npz archive")
	return readAs(binaryFormats, readText, in, to)
}

func readText(in *Input, to Sink) error {
	if err := checkNotForeign(in); err != nil {
		return err
	}
	return readAs(declaredFormats, readRecords, in, to)
}

func readRecords(in *Input, to Sink) (err error) {
	if in.text, err = sniff.NewRecords(in.File, in.Options); err != nil {
		return err
	}
	return readAs(textFormats, readPlainTable, in, to)
}

func readAs(formats []reader, otherwise func(*Input, Sink) error, in *Input, to Sink) error {
	for _, f := range formats {
		if f.is(in) {
			return f.read(in, to)
		}
	}
	return otherwise(in, to)
}

// isModel looks for the length of a model's header, then its opening brace.
func isModel(in *Input) bool {
	start, _ := in.Peek(9)
	return bytes.HasSuffix(start, []byte("\x00\x00\x00\x00{"))
}

func refuseModel(in *Input, _ Sink) error {
	return in.Errorf(0, "this is a model, where data was expected: give the file of rows")
}
