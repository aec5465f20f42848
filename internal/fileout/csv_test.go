package fileout_test

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/internal/fileout"
)

func TestCellsAreSafeAndExact(t *testing.T) {
	var file strings.Builder
	w := fileout.NewCSV(&file)
	for _, text := range []string{"=1+1", "+a", "-a", "@a", "\ta", " =a", "'=a", "-1.5", "+1", "'tis", "a,b"} {
		w.Text(text)
	}
	w.EndRow()
	for _, value := range []float64{-0.1, 1234567, 1e21, 1e-7, 1.0 / 3, math.NaN()} {
		w.Float(value)
	}
	w.Int(-3)
	w.EndRow()
	want := "'=1+1,'+a,'-a,'@a,'\ta,' =a,''=a,-1.5,+1,'tis,\"a,b\"\n-0.1,1234567,1e+21,1e-07,0.3333333333333333,,-3\n"
	if err := w.Flush(); err != nil || file.String() != want {
		t.Errorf("got %q, %v", file.String(), err)
	}
}

func TestFlushReportsAFailedWrite(t *testing.T) {
	r, broken := io.Pipe()
	_ = r.Close()
	w := fileout.NewCSV(broken)
	w.Text(strings.Repeat("a", 1<<13))
	w.EndRow()
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
