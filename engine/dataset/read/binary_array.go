package read

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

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
	in            *input
	rows, columns int
	// next is the row that the input has come to.
	next int
}

func (in *input) isBinaryArray() bool { return in.isIDX() || in.startsWith(npyMagic) }

func (in *input) openBinaryArray() (b *binaryArray, err error) {
	readHeader := in.readNPYHeader
	if in.isIDX() {
		readHeader = in.readIDXHeader
	}
	b = &binaryArray{in: in}
	if b.arrayHeader, err = readHeader(); err != nil {
		return nil, err
	}
	b.rows, b.columns, err = in.checkShape(b.shape)
	b.fortran = b.fortran && b.columns > 1
	return b, err
}

func (in *input) readBinaryArray() error {
	b, err := in.openBinaryArray()
	if err != nil {
		return err
	}
	wanted := span{0, b.rows}
	if in.pass.only != nil {
		wanted = *in.pass.only
	}
	if b.fortran && !in.canSeek() {
		in.cannotStream("a piped or gzipped array in Fortran order")
	}
	heading, size := unnamedHeading(b.columns), in.partRows(b.columns)
	if err := b.settleRoles(heading); err != nil {
		return err
	}
	for first := wanted.first; first < wanted.end; first += size {
		if err := in.deliverArray(b.read(span{first, min(first+size, wanted.end)}, heading)); err != nil {
			return err
		}
	}
	return nil
}

// isTabular is false for bytes, which are pixels even if their rows are flat.
func (b *binaryArray) isTabular() bool { return len(b.shape) == 2 && b.valueBytes() > 1 }

// settleRoles judges the columns by the first file's first rows, whatever the
// size of a part and whichever rows are wanted. It leaves them to be read again.
func (b *binaryArray) settleRoles(h heading) error {
	in := b.in
	comesWhole := b.fortran && !in.canSeek()
	if in.pass.roles != nil || !b.isTabular() || comesWhole {
		return nil
	}
	var seen bytes.Buffer
	look, lookAt := *b, *in
	look.in = &lookAt
	lookAt.Reader = bufio.NewReader(io.TeeReader(in.Reader, &seen))
	top, err := look.read(span{0, countOfFirstRows(b.rows, b.columns)}, h)
	if err != nil {
		return err
	}
	in.Reader = bufio.NewReader(io.MultiReader(&seen, in.Reader))
	_, err = in.rolesOf(h, top.firstRows())
	return err
}

func (b *binaryArray) all() span { return span{0, b.rows} }

func (b *binaryArray) read(rows span, h heading) (*array, error) {
	a := &array{heading: h, first: rows.first, rows: rows.end - rows.first, total: b.rows, rowShape: b.shape[1:], tabular: b.isTabular()}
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
func (b *binaryArray) bytesOf(rows span) (io.Reader, error) {
	in, size := b.in, int64(b.valueBytes())
	at := func(cell, count int) io.Reader {
		return io.NewSectionReader(in.stored, int64(b.length)+int64(cell)*size, int64(count)*size)
	}
	declared := int64(b.length) + int64(b.rows*b.columns)*size
	switch {
	case in.canSeek() && in.size < declared:
		return nil, in.unreadable(io.ErrUnexpectedEOF)
	case in.canSeek() && in.size > declared && size > 0:
		return nil, b.tooLong()
	case b.fortran && rows != b.all() && !in.canSeek():
		return nil, in.errorf(0, "a gzipped array in Fortran order cannot be read by range: unpack it")
	case b.fortran && rows != b.all():
		var strips []io.Reader
		for j := range b.columns {
			strips = append(strips, at(j*b.rows+rows.first, rows.end-rows.first))
		}
		return io.MultiReader(strips...), nil
	case rows.first > b.next && in.canSeek():
		in.Reader = bufio.NewReader(at(rows.first*b.columns, (b.rows-rows.first)*b.columns))
	default:
		if _, err := io.CopyN(io.Discard, in, int64((rows.first-b.next)*b.columns)*size); err != nil {
			return nil, in.unreadable(err)
		}
	}
	b.next = rows.end
	return in, nil
}

// checkEnd reads on after the last row, because gzip and zip check their sums there.
func (b *binaryArray) checkEnd() error {
	if b.next < b.rows {
		return nil
	}
	switch _, err := b.in.ReadByte(); {
	case err == nil:
		return b.tooLong()
	case !errors.Is(err, io.EOF):
		return b.in.unreadable(err)
	}
	return nil
}

func (b *binaryArray) tooLong() error {
	return b.in.errorf(0, "the file holds more than the shape %v that it declares, or is damaged: save it again, with one array in a file", b.shape)
}

// labels reads a vector of numbers, or of NumPy's strings of fixed length.
func (b *binaryArray) labels(rows span) ([]string, error) {
	if b.columns != 1 {
		return nil, b.in.errorf(0, "each row has %d values: give a file with one label for each row", b.columns)
	}
	if !strings.HasPrefix(b.kind, "U") && !strings.HasPrefix(b.kind, "S") {
		a, err := b.read(rows, unnamedHeading(1))
		if err != nil {
			return nil, err
		}
		return a.columnText(0), nil
	}
	if b.valueBytes() == 0 {
		return nil, b.in.errorf(0, "the array's type is %s: give one short label for each row", quote.List(b.kind))
	}
	r, err := b.bytesOf(rows)
	if err != nil {
		return nil, err
	}
	var labels []string
	stored := make([]byte, b.valueBytes())
	for range rows.end - rows.first {
		if _, err := io.ReadFull(r, stored); err != nil {
			return nil, b.in.unreadable(err)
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
