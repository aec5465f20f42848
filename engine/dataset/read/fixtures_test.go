package read_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// flowers is the clean table that other files must read the same as.
const flowers = `length,width,class
5.1,3.5,setosa
4.9,-3,setosa
6.4,0.25,versicolor
7,3.2,versicolor
`

var (
	flowerRows   = [][]float64{{5.1, 3.5}, {4.9, -3}, {6.4, 0.25}, {7, 3.2}}
	flowerLabels = []string{"setosa", "setosa", "versicolor", "versicolor"}
)

// outcome is a dataset that was read, and what the reader said about it.
type outcome struct {
	*dataset.Dataset
	t       *testing.T
	notices string
}

func collect(t *testing.T, options read.Options, open func(read.Options) (*dataset.Dataset, error)) outcome {
	t.Helper()
	got := outcome{t: t}
	options.Notice = func(notice string) { got.notices += notice + "\n" }
	var err error
	if got.Dataset, err = open(options); err != nil {
		t.Fatal(err)
	}
	return got
}

func fromText(t *testing.T, text string, options read.Options) outcome {
	t.Helper()
	return collect(t, options, func(o read.Options) (*dataset.Dataset, error) { return read.From(strings.NewReader(text), "in.csv", o) })
}

func fromPath(t *testing.T, path string, options read.Options) outcome {
	t.Helper()
	return collect(t, options, func(o read.Options) (*dataset.Dataset, error) { return read.File(path, o) })
}

// equal compares printed forms, in which NaN equals NaN.
func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if g, w := fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want); g != w {
		t.Errorf("%s: got %s, want %s", what, g, w)
	}
}

func (o outcome) hasRows(want ...[]float64) outcome {
	o.t.Helper()
	var rows [][]float64
	for i := range o.Len() {
		rows = append(rows, o.Row(nil, i))
	}
	equal(o.t, "rows", rows, want)
	return o
}

func (o outcome) hasLabels(want ...string) outcome {
	o.t.Helper()
	var labels []string
	for i := range o.Len() {
		labels = append(labels, o.Label(i))
	}
	equal(o.t, "labels", labels, want)
	return o
}

func (o outcome) hasNames(want ...string) outcome {
	o.t.Helper()
	equal(o.t, "names", o.Schema().Names(), want)
	return o
}

func (o outcome) hasFlowers() outcome {
	o.t.Helper()
	return o.hasRows(flowerRows...).hasLabels(flowerLabels...)
}

func (o outcome) says(parts ...string) outcome {
	o.t.Helper()
	contains(o.t, o.notices, parts...)
	return o
}

func (o outcome) like() read.Options {
	schema := o.Schema()
	return read.Options{Like: &schema}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// refused checks that the contents give a *dataset.Error that says all the parts.
func refused(t *testing.T, contents string, options read.Options, parts ...string) {
	t.Helper()
	_, err := read.From(strings.NewReader(contents), "in.csv", options)
	if fault := new(*dataset.Error); !errors.As(err, fault) {
		t.Errorf("%.60q: got %v, want a dataset.Error", contents, err)
		return
	}
	contains(t, err.Error(), parts...)
}

func save(t *testing.T, folder, name, contents string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(contents), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(contents string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, contents)
	_ = w.Close()
	return packed.String()
}

func testdata(t testing.TB, name string) string {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}
