package read_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

func source(t *testing.T, options read.Options, paths ...string) *read.Source {
	t.Helper()
	s, err := read.NewSource(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func gathered(sequence iter.Seq2[*dataset.Dataset, error]) (parts []*dataset.Dataset, err error) {
	for part, err := range sequence {
		if err != nil {
			return parts, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// spelledOut is everything that a dataset tells.
func spelledOut(d *dataset.Dataset) string {
	text := fmt.Sprintf("%+v %q %q %v %v\n", d.Schema(), d.Ignored(), d.IDs(), d.Kept(), d.AnchorValues())
	for i := range d.Len() {
		text += fmt.Sprintln(d.File(i), d.Position(i), d.Row(nil, i), d.Label(i))
	}
	return text
}

// joinedParts reads a sequence to its end, and returns it as one dataset.
func joinedParts(t *testing.T, s *read.Source, sequence iter.Seq2[*dataset.Dataset, error]) (joined *dataset.Dataset, count int) {
	t.Helper()
	parts, err := gathered(sequence)
	if err != nil {
		t.Fatal(err)
	}
	if joined, err = dataset.Join(s.Schema(), parts...); err != nil {
		t.Fatal(err)
	}
	return joined, len(parts)
}

// counting holds 10i+j in row i and column j.
func counting(rows, columns int, fortran bool) string {
	file := []byte(strings.TrimSuffix(npyDeclaring(fmt.Sprintf("%d, %d", rows, columns)), "12345678"))
	for cell := range rows * columns {
		i, j := cell/columns, cell%columns
		if fortran {
			i, j = cell%rows, cell/rows
		}
		file = binary.LittleEndian.AppendUint64(file, math.Float64bits(float64(10*i+j)))
	}
	if fortran {
		return strings.Replace(string(file), "False,", "True, ", 1)
	}
	return string(file)
}

func countingText(rows int) string {
	var text strings.Builder
	text.WriteString("id,a,b,class\n")
	for i := range rows {
		fmt.Fprintf(&text, "r%d,%d,%d.5,c%d\n", i, i%97, i, i%3)
	}
	return text.String()
}

func countingParquet(t *testing.T, rows int) string {
	t.Helper()
	type row struct {
		A     float64
		B     int64
		Class string
	}
	table := make([]row, rows)
	for i := range table {
		table[i] = row{float64(i) / 4, int64(i % 97), fmt.Sprint("c", i%3)}
	}
	var file strings.Builder
	if err := parquet.Write(&file, table, parquet.MaxRowsPerRowGroup(int64(min(rows/3, 20_000)))); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestPartsAddUpToTheWholeTable(t *testing.T) {
	folder := t.TempDir()
	spelt := rapid.SampledFrom([]string{"b", "B", "a", "A ", "c", "NA"})
	rapid.Check(t, func(r *rapid.T) {
		text := "id,x,note,kind,y,class\nr0,1,text,z,2,z\n"
		for i := range rapid.IntRange(0, 60).Draw(r, "rows") {
			text += fmt.Sprintf("r%d,%s,text,%s,%d,%s\n%s", i+1, rapid.SampledFrom([]string{"1.5", "-2", ""}).Draw(r, "x"),
				spelt.Draw(r, "kind"), i, spelt.Draw(r, "class"), rapid.SampledFrom([]string{"", "", "\n", "# remark\n"}).Draw(r, "gap"))
		}
		path := save(t, folder, "in.csv", text)
		options := read.Options{
			ID: "id", Label: "class", Categorical: []string{"kind"}, AnchorColumns: []string{"y"}, Keep: []string{"note"},
			Missing: dataset.MissingMean, ExactLabels: rapid.Bool().Draw(r, "exact"),
		}
		options.MergeLabels = !options.ExactLabels
		s := source(t, options, path)
		joined, _ := joinedParts(t, s, s.Parts(rapid.IntRange(1, 3000).Draw(r, "bytes")))
		if got, want := spelledOut(joined), spelledOut(fromPath(t, path, options).Dataset); got != want {
			r.Fatalf("got\n%swant\n%s", got, want)
		}
	})
}

func TestEachFormatThatStreamsGivesBoundedParts(t *testing.T) {
	const rows = 300
	folder := t.TempDir()
	labels := "\x00\x00\x08\x01\x00\x00\x01\x2c" + strings.Repeat("\x01\x02\x03", rows/3)
	for name, c := range map[string]struct {
		contents string
		options  read.Options
	}{
		"text":             {countingText(rows), read.Options{ID: "id", Label: "class"}},
		"gzipped text":     {gzipped(countingText(rows)), read.Options{LabelsFile: save(t, folder, "labels.gz", gzipped(labels))}},
		"Parquet":          {countingParquet(t, rows), read.Options{Label: "class"}},
		"npy":              {counting(rows, 3, false), read.Options{LabelsFile: save(t, folder, "labels.txt", strings.Repeat("a\nb\n", rows/2))}},
		"npy, Fortran":     {counting(rows, 3, true), read.Options{ID: "1"}},
		"IDX, with labels": {gzipped("\x00\x00\x08\x03\x00\x00\x01\x2c\x00\x00\x00\x01\x00\x00\x00\x02" + strings.Repeat("abcde", 2*rows/5)), read.Options{LabelsFile: save(t, folder, "labels", labels)}},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, folder, "in", c.contents)
			whole := fromPath(t, path, c.options)
			like := whole.like()
			like.LabelsFile, like.ID = c.options.LabelsFile, c.options.ID
			for _, options := range []read.Options{c.options, like} {
				s := source(t, options, path)
				joined, count := joinedParts(t, s, s.Parts(2000))
				equal(t, "contents", spelledOut(joined), spelledOut(whole.Dataset))
				if count < 10 || count > 40 {
					t.Errorf("there are %d parts", count)
				}
			}
		})
	}
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	const rows = 200_000
	for name, contents := range map[string]func() string{
		"text":    func() string { return countingText(rows) },
		"npy":     func() string { return counting(rows, 4, false) },
		"Parquet": func() string { return countingParquet(t, rows) },
	} {
		var held []uint64
		for part, err := range source(t, read.Options{Keep: []string{"1"}}, save(t, t.TempDir(), "in", contents())).Parts(1 << 20) {
			if err != nil || part.Len() > rows/10 {
				t.Fatalf("%s: a part is too long, or: %v", name, err)
			}
			var now runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&now)
			held = append(held, now.HeapAlloc)
		}
		if early, late := held[2], held[len(held)-2]; late > early+1<<20 {
			t.Errorf("%s: %d bytes were held early on, and %d near the end", name, early, late)
		}
	}
}

func TestAFaultInALaterPartHasItsPlace(t *testing.T) {
	folder := t.TempDir()
	broken := counting(200, 2, false)
	broken = broken[:len(broken)-8] + "\xff\xff\xff\xff\xff\xff\xff\x7f"
	for contents, want := range map[string]dataset.Error{
		countingText(199) + "\nr,1,oops,c\n": {Line: 202, Row: 199, Column: 3},
		broken:                               {Row: 199, Column: 2},
	} {
		parts, err := gathered(source(t, read.Options{Missing: dataset.MissingRefuse}, save(t, folder, "in", contents)).Parts(1000))
		var fault *dataset.Error
		if !errors.As(err, &fault) || len(parts) < 2 {
			t.Fatalf("got %d parts and %v", len(parts), err)
		}
		equal(t, "place", []int{fault.Line, fault.Row, fault.Column}, []int{want.Line, want.Row, want.Column})
	}
}

func TestAColumnThatFillsLaterIsNotLostInSilence(t *testing.T) {
	path := save(t, t.TempDir(), "in", "a,late\n"+strings.Repeat("1,\n", 100)+"2,3\n")
	_, err := gathered(source(t, read.Options{Missing: dataset.MissingMean}, path).Parts(1000))
	contains(t, fmt.Sprint(err), `"late"`, option.Columns)
}

func TestLabelsOfAnotherCountAreRefusedInParts(t *testing.T) {
	folder := t.TempDir()
	path := save(t, folder, "in", countingText(100))
	for _, count := range []int{50, 101} {
		_, err := gathered(source(t, read.Options{LabelsFile: save(t, folder, "labels", counting(count, 1, false))}, path).Parts(1000))
		contains(t, fmt.Sprint(err), fmt.Sprint(count, " labels"))
	}
}

func TestWhatCannotStreamSaysSoOnce(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "pictures/a/1.pgm", smallPGM)
	for _, path := range []string{
		"testdata/pandas.xlsx", "testdata/flowers.npz", filepath.Join(folder, "pictures"),
		save(t, folder, "fortran.gz", gzipped(counting(9, 2, true))), save(t, folder, "parquet.gz", gzipped(countingParquet(t, 9))),
	} {
		notices := ""
		parts, err := gathered(source(t, read.Options{Notice: func(notice string) { notices += notice }}, path).Parts(1))
		if err != nil || len(parts) != 1 || strings.Count(notices, "cannot be read in parts") != 1 {
			t.Errorf("%s: got %d parts, %q and %v", path, len(parts), notices, err)
		}
	}
}

func TestALoopOverPartsMayStopEarly(t *testing.T) {
	for _, contents := range []string{countingText(100), counting(100, 2, false), countingParquet(t, 100)} {
		for part, err := range source(t, read.Options{}, save(t, t.TempDir(), "in", contents)).Parts(1000) {
			if err != nil || part.Position(0) != 0 {
				t.Fatal(err)
			}
			break
		}
	}
}

func TestARangeRunsThroughTheFiles(t *testing.T) {
	folder := t.TempDir()
	paths := []string{
		save(t, folder, "a", counting(7, 2, false)), save(t, folder, "b", counting(7, 2, true)), save(t, folder, "c", gzipped(counting(7, 2, false))),
	}
	s := source(t, read.Options{}, paths...)
	if rows, ok := s.Len(); rows != 21 || !ok {
		t.Fatalf("got %d, %v", rows, ok)
	}
	rapid.Check(t, func(r *rapid.T) {
		first := rapid.IntRange(0, 20).Draw(r, "first")
		end := rapid.IntRange(first+1, 21).Draw(r, "end")
		data, _ := joinedParts(t, s, s.Range(first, end, rapid.IntRange(0, 400).Draw(r, "bytes")))
		var got, want []string
		for i := range data.Len() {
			got = append(got, fmt.Sprint(data.File(i), data.Position(i), data.Row(nil, i)))
		}
		for row := first; row < end; row++ {
			want = append(want, fmt.Sprint(paths[row/7], row%7, []int{row % 7 * 10, row%7*10 + 1}))
		}
		equal(t, "rows", got, want)
	})
	_, err := gathered(s.Range(20, 22, 0))
	contains(t, fmt.Sprint(err), "the data has 21")
	_, err = gathered(source(t, read.Options{}, save(t, folder, "text", flowers)).Range(0, 1, 0))
	contains(t, fmt.Sprint(err), "only .npy and IDX")
}

func TestARangeTakesItsOwnLabelsAndNoOtherRow(t *testing.T) {
	folder := t.TempDir()
	contents := counting(4, 1, false)
	spoilt := contents[:len(contents)-32] + strings.Repeat("\xff", 16) + contents[len(contents)-16:]
	for _, labels := range []string{contents, "0\n10\n20\n30\n"} {
		s := source(t, read.Options{LabelsFile: save(t, folder, "labels", labels)}, save(t, folder, "in", spoilt))
		data, _ := joinedParts(t, s, s.Range(2, 4, 1))
		outcome{Dataset: data, t: t}.hasRows([]float64{20}, []float64{30}).hasLabels("20", "30")
	}
}
