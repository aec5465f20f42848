package format

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// listReader reads a field that has a list of numbers in each row of a group.
type listReader interface {
	// next returns a row's list, which is valid until the next call. A null list is
	// empty, and a null within a list is NaN.
	next() ([]float64, error)
	close()
}

func openLists(group parquetGroup, field parquetField) listReader {
	switch {
	case field.leaf == nil:
		return nullLists{}
	case field.size != nil:
		return openVectors(group, field)
	}
	return openStoredLists(group, field.leaf)
}

type nullLists struct{}

func (nullLists) next() ([]float64, error) { return nil, nil }
func (nullLists) close()                   {}

// longestList is one past the limit, so that a list which is cut to it still shows as too long.
const longestList = input.MaxColumns + 1

// listLengths is what a field's first lists show: those of the first rows, or the first that is not empty.
type listLengths struct {
	rows int
	// usual is the first length, and other one that differs from it. Either is 0 until it is found.
	usual, other int
}

func (l *listLengths) isSettled() bool {
	return l.other > 0 || l.usual == longestList || l.usual > 0 && l.rows >= sniff.MostFirstRows
}

func (l *listLengths) measure(file *parquetFile, field parquetField) (err error) {
	defer file.in.Survive(&err)
	for _, group := range file.groups {
		if l.isSettled() {
			break
		}
		if err := l.measureGroup(group, field); err != nil {
			return file.in.Unreadable(err)
		}
	}
	return nil
}

func (l *listLengths) measureGroup(group parquetGroup, field parquetField) error {
	lists := openLists(group, field)
	defer lists.close()
	for i := 0; i < group.rows && !l.isSettled(); i++ {
		list, err := lists.next()
		if err != nil {
			return err
		}
		l.rows++
		if l.usual == 0 {
			l.usual = len(list)
		} else if len(list) != l.usual {
			l.other = len(list)
		}
	}
	return nil
}

// storedLists cuts a chunk's pages into lists. A page has two levels for each
// entry: a repetition of 0 begins a row, and the definition tells a number from
// a null, and both from the one entry of a null or empty list.
type storedLists struct {
	leaf  *parquet.Column
	pages parquet.Pages
	page  parquet.Page
	// These are what is left of the page.
	repetitions, definitions []byte
	numbers                  pageNumbers
	list                     []float64
}

func openStoredLists(group parquetGroup, leaf *parquet.Column) *storedLists {
	return &storedLists{leaf: leaf, pages: group.chunks[leaf.Index()].Pages()}
}

func (r *storedLists) close() {
	parquet.Release(r.page)
	_ = r.pages.Close()
}

func (r *storedLists) next() ([]float64, error) {
	r.list = r.list[:0]
	if err := r.turnPage(); err != nil {
		return nil, err
	}
	// A list may go on in the next page.
	for {
		entries := bytes.IndexByte(r.repetitions[1:], 0) + 1
		if entries == 0 {
			entries = len(r.repetitions)
		}
		if err := r.take(min(entries, longestList-len(r.list))); err != nil {
			return nil, err
		}
		err := r.turnPage()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil || r.repetitions[0] == 0 || len(r.list) == longestList {
			return r.list, nil
		}
	}
}

// turnPage reads on if the page is used up.
func (r *storedLists) turnPage() (err error) {
	for len(r.repetitions) == 0 {
		parquet.Release(r.page)
		r.page, err = r.pages.ReadPage()
		if err != nil {
			return err
		}
		r.repetitions = r.page.RepetitionLevels()
		r.definitions = r.page.DefinitionLevels()
		r.numbers = numbersOf(r.page, r.leaf.Type())
	}
	return nil
}

// take adds the page's next entries to the list.
func (r *storedLists) take(entries int) error {
	definitions := r.definitions[:entries]
	r.definitions = r.definitions[entries:]
	r.repetitions = r.repetitions[entries:]
	isNumber := byte(r.leaf.MaxDefinitionLevel())
	if bytes.Count(definitions, []byte{isNumber}) == entries {
		return r.takeNumbers(entries)
	}
	for _, level := range definitions {
		if level == isNumber {
			if err := r.takeNumbers(1); err != nil {
				return err
			}
		} else if level == isNumber-1 && r.leaf.Optional() {
			r.list = append(r.list, math.NaN())
		}
	}
	return nil
}

func (r *storedLists) takeNumbers(count int) error {
	start := len(r.list)
	r.list = slices.Grow(r.list, count)[:start+count]
	return r.numbers(r.list[start:])
}

// pageNumbers fills a slice with a page's next values that are not null.
type pageNumbers func(into []float64) error

// numbersOf takes floats straight from the page, which is several times as quick as a parquet.Value for each.
func numbersOf(page parquet.Page, of parquet.Type) pageNumbers {
	if of.Kind() != parquet.Float && of.Kind() != parquet.Double {
		return decodedNumbers(page.Values(), numberDecoder(of))
	}
	data := page.Data()
	var indices []int32
	dictionary := page.Dictionary()
	if dictionary != nil {
		indices = data.Int32()
		data = dictionary.Page().Data()
	}
	if of.Kind() == parquet.Float {
		return storedFloats(data.Float(), indices, dictionary != nil)
	}
	return storedFloats(data.Double(), indices, dictionary != nil)
}

func storedFloats[T float32 | float64](values []T, indices []int32, isDictionary bool) pageNumbers {
	if isDictionary {
		return func(into []float64) error {
			for i := range into {
				into[i] = float64(values[indices[i]])
			}
			indices = indices[len(into):]
			return nil
		}
	}
	return func(into []float64) error {
		for i := range into {
			into[i] = float64(values[i])
		}
		values = values[len(into):]
		return nil
	}
}

func decodedNumbers(values parquet.ValueReader, decode func(parquet.Value) float64) pageNumbers {
	buffer := make([]parquet.Value, valueBufferLength)
	return func(into []float64) error {
		for len(into) > 0 {
			n, err := values.ReadValues(buffer[:min(len(buffer), len(into))])
			if n == 0 {
				return errors.Join(io.ErrUnexpectedEOF, err)
			}
			for _, v := range buffer[:n] {
				if !v.IsNull() {
					into[0] = decode(v)
					into = into[1:]
				}
			}
		}
		return nil
	}
}
