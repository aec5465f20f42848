package format

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// arrayHeader is what an IDX or .npy file declares.
type arrayHeader struct {
	// kind is as in NumPy: a letter and a size, such as f8.
	kind    string
	order   binary.ByteOrder
	fortran bool
	shape   []int
	// length is that of the header itself, in bytes.
	length int
}

// binaryArray reads an array's rows, some at a time and in order.
type binaryArray struct {
	arrayHeader
	in            *input.File
	rows, columns int
	// next is the row that the input has come to.
	next int
}

func isBinaryArray(in *Input) bool { return isIDX(in.File) || in.StartsWith(npyMagic) }

func openBinaryArray(in *input.File) (b *binaryArray, err error) {
	readHeader := readNPYHeader
	if isIDX(in) {
		readHeader = readIDXHeader
	}
	b = &binaryArray{in: in}
	if b.arrayHeader, err = readHeader(in); err != nil {
		return nil, err
	}
	b.rows, b.columns, err = in.CheckShape(b.shape)
	b.fortran = b.fortran && b.columns > 1
	return b, err
}

func readBinaryArray(in *Input, to Sink) error {
	b, err := openBinaryArray(in.File)
	if err != nil {
		return err
	}
	wanted := b.all()
	if in.Only != nil {
		wanted = *in.Only
	}
	comesWhole := b.fortran && !in.CanSeek()
	if comesWhole {
		in.cannotStream("a piped or compressed array in Fortran order")
	}
	h := sniff.UnnamedHeading(b.columns)
	if in.First == nil && b.isTabular() && !comesWhole {
		if err := b.chooseByFirstRows(h, to); err != nil {
			return err
		}
	}
	size := in.partRows(b.columns)
	for first := wanted.First; first < wanted.End; first += size {
		a, err := b.read(Span{first, min(first+size, wanted.End)}, h)
		if err != nil {
			return err
		}
		if err := a.deliver(in, to); err != nil {
			return err
		}
	}
	return nil
}

// DeclaredRows is 0 for a file that does not say, and for a pipe, which a look would use up.
func DeclaredRows(path string) (rows int) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == "-" {
		return 0
	}
	// Any fault is reported when the file is read.
	_ = input.Open(path, nil, func(file *input.File) error {
		if !isBinaryArray(&Input{File: file}) {
			return nil
		}
		b, err := openBinaryArray(file)
		if err == nil {
			rows = b.rows
		}
		return err
	})
	return rows
}

// isTabular is false for bytes, which are pixels even if their rows are flat.
func (b *binaryArray) isTabular() bool { return len(b.shape) == 2 && b.valueBytes() > 1 }

// chooseByFirstRows lets the sink judge the columns by the same rows, whatever the
// size of a part and whichever rows are wanted. It leaves them to be read again.
func (b *binaryArray) chooseByFirstRows(h sniff.Heading, to Sink) error {
	in := b.in
	var seen bytes.Buffer
	look, lookAt := *b, *in
	look.in = &lookAt
	lookAt.Reader = bufio.NewReader(io.TeeReader(in.Reader, &seen))
	top, err := look.read(Span{0, sniff.CountOfFirstRows(b.rows, b.columns)}, h)
	if err != nil {
		return err
	}
	in.Reader = bufio.NewReader(io.MultiReader(&seen, in.Reader))
	_, err = to.Choose(h, top.firstRows())
	return err
}

func (b *binaryArray) all() Span { return Span{0, b.rows} }

func (b *binaryArray) read(rows Span, h sniff.Heading) (*array, error) {
	a := &array{Heading: h, first: rows.First, rows: rows.End - rows.First, total: b.rows, rowShape: b.shape[1:], tabular: b.isTabular()}
	r, err := b.bytesOf(rows)
	if err != nil {
		return nil, err
	}
	if a.values, err = b.readValues(r, a.rows*b.columns); err != nil {
		return nil, err
	}
	if b.fortran {
		a.values = a.values.fromFortranOrder(slices.Concat([]int{a.rows}, a.rowShape))
	}
	return a, b.checkEnd()
}

// valueBytes is 0 for a type that cannot be read.
func (b *binaryArray) valueBytes() int {
	const longestText = 1 << 12
	size, _ := strconv.Atoi(strings.TrimLeft(b.kind, "biufSU"))
	switch {
	case size < 0 || size > longestText:
		return 0
	case strings.HasPrefix(b.kind, "U"):
		return 4 * size
	}
	return size
}

// bytesOf returns a reader of the rows' values, in the file's order.
func (b *binaryArray) bytesOf(rows Span) (io.Reader, error) {
	in, size := b.in, int64(b.valueBytes())
	at := func(cell, count int) io.Reader {
		return io.NewSectionReader(in.Stored, int64(b.length)+int64(cell)*size, int64(count)*size)
	}
	declared := int64(b.length) + int64(b.rows*b.columns)*size
	switch {
	case in.CanSeek() && in.Length < declared:
		return nil, in.Unreadable(io.ErrUnexpectedEOF)
	case in.CanSeek() && in.Length > declared && size > 0:
		return nil, b.tooLong()
	case b.fortran && rows != b.all() && !in.CanSeek():
		return nil, in.Errorf(0, "a compressed array in Fortran order cannot be read by range: unpack it")
	case b.fortran && rows != b.all():
		var strips []io.Reader
		for j := range b.columns {
			strips = append(strips, at(j*b.rows+rows.First, rows.End-rows.First))
		}
		return io.MultiReader(strips...), nil
	case rows.First > b.next && in.CanSeek():
		in.Reader = bufio.NewReader(at(rows.First*b.columns, (b.rows-rows.First)*b.columns))
	default:
		if _, err := io.CopyN(io.Discard, in, int64((rows.First-b.next)*b.columns)*size); err != nil {
			return nil, in.Unreadable(err)
		}
	}
	b.next = rows.End
	return in, nil
}

// checkEnd reads on after the last row, because a compressed file has its checksum there.
func (b *binaryArray) checkEnd() error {
	if b.next < b.rows {
		return nil
	}
	switch _, err := b.in.ReadByte(); {
	case err == nil:
		return b.tooLong()
	case !errors.Is(err, io.EOF):
		return b.in.Unreadable(err)
	}
	return nil
}

func (b *binaryArray) tooLong() error {
	return b.in.Errorf(0, "the file holds more than the shape %v that it declares, or is damaged: save it again, with one array in a file", b.shape)
}

// labels reads a vector of numbers, or of NumPy's strings of fixed length.
func (b *binaryArray) labels(rows Span) ([]string, error) {
	if b.columns != 1 {
		return nil, b.in.Errorf(0, "each row has %d values: give a file with one label for each row", b.columns)
	}
	if !strings.HasPrefix(b.kind, "U") && !strings.HasPrefix(b.kind, "S") {
		a, err := b.read(rows, sniff.UnnamedHeading(1))
		if err != nil {
			return nil, err
		}
		return a.columnText(0), nil
	}
	if b.valueBytes() == 0 {
		return nil, b.in.Errorf(0, "the array's type is %s: give one short label for each row", quote.List(b.kind))
	}
	r, err := b.bytesOf(rows)
	if err != nil {
		return nil, err
	}
	var labels []string
	stored := make([]byte, b.valueBytes())
	for range rows.End - rows.First {
		if _, err := io.ReadFull(r, stored); err != nil {
			return nil, b.in.Unreadable(err)
		}
		labels = append(labels, b.text(stored))
	}
	return labels, b.checkEnd()
}

func (b *binaryArray) text(stored []byte) string {
	if b.kind[0] == 'S' {
		return strings.TrimRight(strings.ToValidUTF8(string(stored), "\ufffd"), "\x00")
	}
	var text strings.Builder
	for code := range slices.Chunk(stored, 4) {
		text.WriteRune(rune(b.order.Uint32(code)))
	}
	return strings.TrimRight(text.String(), "\x00")
}
