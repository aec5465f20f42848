package fileout_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/internal/fileout"
)

func TestLayoutIsThatOfNumPy(t *testing.T) {
	var file strings.Builder
	if err := fileout.NPY(&file, []float64{1, -2}, 2, 1); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 1, ), }") +
		"\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x00\xc0"
	if file.String() != want {
		t.Errorf("got %q", file.String())
	}
	if fileout.NPY(io.Discard, []float64{1, 2}, 3) == nil {
		t.Error("took a shape that the values do not fill")
	}
}
