package read_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// zipped makes an archive of names, each followed by its contents.
func zipped(t *testing.T, method uint16, members ...string) string {
	t.Helper()
	var file strings.Builder
	w := zip.NewWriter(&file)
	for at := 0; at < len(members); at += 2 {
		member, err := w.CreateHeader(&zip.FileHeader{Name: members[at], Method: method})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(member, members[at+1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// rezipped gives an archive sound checksums after a change to one member.
func rezipped(t *testing.T, file, name string, change func(string) string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, member := range archive.File {
		r, err := member.Open()
		if err != nil {
			t.Fatal(err)
		}
		contents, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		if member.Name == name {
			contents = []byte(change(string(contents)))
		}
		members = append(members, member.Name, string(contents))
	}
	return zipped(t, zip.Deflate, members...)
}

// twoSheets has a second sheet, which must not be read in place of a damaged first.
func twoSheets(t *testing.T) string {
	t.Helper()
	book := excelize.NewFile()
	_, err := book.NewSheet("Other")
	err = errors.Join(err, book.SetSheetRow("Sheet1", "A1", &[]any{"a", "b", "class"}), book.SetSheetRow("Other", "A1", &[]any{1, 2, 3}))
	for i := range 40 {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{i * i % 89, float64(i) / 8, fmt.Sprint("c", i%3)}))
	}
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file), book.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// parquetPages lists where the values of a file's pages lie. Their checksums
// cover nothing else: neither the pages' headers nor the footer.
func parquetPages(t *testing.T, file string) (places []int) {
	t.Helper()
	opened, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	const longestHeader = 100
	for _, index := range opened.OffsetIndexes() {
		for _, page := range index.PageLocations {
			for at := longestHeader; at < int(page.CompressedPageSize); at++ {
				places = append(places, int(page.Offset)+at)
			}
		}
	}
	return places
}

func readInParts(t *testing.T, options read.Options, path string, bytes int) (string, error) {
	t.Helper()
	s := source(t, options, path)
	parts, err := gathered(s.Parts(bytes))
	if err != nil {
		return "", err
	}
	joined, err := dataset.Join(s.Schema(), parts...)
	if err != nil {
		t.Fatal(err)
	}
	return spelledOut(joined), nil
}

func TestDamageGivesAnErrorOrTheCleanResult(t *testing.T) {
	const flips, cuts = 120, 20
	folder := t.TempDir()
	table := countingText(200)
	array := counting(90, 3, false)
	labels := strings.Replace(counting(90, 1, false), "(90, 1)", "(90,)  ", 1)
	parquetFile := countingParquet(t, 150)
	for name, c := range map[string]struct {
		contents string
		options  read.Options
		// places are the bytes to flip a bit in; nil is all of them.
		places []int
		// rows, if set, is the data, and the contents are its labels.
		rows string
	}{
		"xlsx":            {contents: twoSheets(t), options: read.Options{Label: "last"}},
		"npz":             {contents: zipped(t, zip.Store, "X.npy", array, "y.npy", labels), options: read.Options{Label: "y"}},
		"packed npz":      {contents: zipped(t, zip.Deflate, "X.npy", array, "y.npy", labels)},
		"gzipped text":    {contents: gzipped(table), options: read.Options{Label: "class"}},
		"gzipped sparse":  {contents: gzipped(strings.Repeat(smallLibSVM, 30))},
		"gzipped npy":     {contents: gzipped(array)},
		"gzipped IDX":     {contents: gzipped(smallIDX)},
		"gzipped Parquet": {contents: gzipped(parquetFile)},
		"gzipped PGM":     {contents: gzipped(smallPGM)},
		"Parquet":         {contents: parquetFile, options: read.Options{Label: "class"}, places: parquetPages(t, parquetFile)},
		"PNG":             {contents: encoded(t, png.Encode, color.White)},
		"labels as text":  {contents: gzipped(strings.Repeat("a\nb\nb\n", 30)), rows: array},
		"labels as npy":   {contents: gzipped(labels), rows: array},
	} {
		t.Run(name, func(t *testing.T) {
			victim := save(t, folder, "victim", c.contents)
			path := victim
			if c.rows != "" {
				path, c.options.LabelsFile = save(t, folder, "rows", c.rows), victim
			}
			clean, err := readInParts(t, c.options, path, 0)
			if err != nil {
				t.Fatal(err)
			}
			random := rand.New(rand.NewPCG(1, 2))
			for try := range flips + cuts {
				damaged, at := []byte(c.contents), random.IntN(len(c.contents))
				if c.places != nil {
					at = c.places[random.IntN(len(c.places))]
				}
				if try < flips {
					damaged[at] ^= 1 << random.IntN(8)
				} else {
					damaged = damaged[:at]
				}
				save(t, folder, "victim", string(damaged))
				got, err := readInParts(t, c.options, path, try%2*1000)
				if err == nil && got != clean || err != nil && !strings.Contains(err.Error(), victim) {
					t.Errorf("try %d, at byte %d of %d: got other rows, or an error without the file's name: %v", try, at, len(c.contents), err)
				}
			}
		})
	}
}

func TestASheetOfMalformedXMLIsRefused(t *testing.T) {
	const sheet = "xl/worksheets/sheet1.xml"
	file := twoSheets(t)
	equal(t, "rows", fromText(t, rezipped(t, file, sheet, strings.Clone), read.Options{}).Len(), 40)
	for _, change := range []func(string) string{
		func(xml string) string { return strings.Split(xml, `<row r="30"`)[0] },
		func(xml string) string { return strings.Replace(xml, `<row r="30"`, `&<row r="30"`, 1) },
	} {
		refused(t, rezipped(t, file, sheet, change), read.Options{}, "in.csv", sheet, "save it again")
	}
}

func TestADamagedNameInAnArchiveIsRefused(t *testing.T) {
	file := zipped(t, zip.Store, "X.npy", counting(3, 2, false), "y.npy", counting(3, 1, false))
	inDirectory := strings.LastIndex(file, "X.npy")
	refused(t, file[:inDirectory]+"X.npx"+file[inDirectory+len("X.npy"):], read.Options{}, `"X.npx" is damaged`)
}

func TestMoreOrLessThanAHeaderDeclaresIsRefused(t *testing.T) {
	folder := t.TempDir()
	shortened := strings.Replace(counting(90, 3, false), "(90,", "(80,", 1)
	for _, c := range []struct{ contents, says string }{
		{shortened, "more than the shape"},
		{gzipped(shortened), "more than the shape"},
		{zipped(t, zip.Store, "X.npy", shortened), "more than the shape"},
		{counting(90, 3, true) + counting(90, 3, true), "one array in a file"},
		{counting(90, 3, true)[:2000], "cut short"},
		{"P5 2 1 255\nabcd", "more than the 2 by 1 pixels"},
		{"P2 2 1 15\n0 15 3\n", "more than the 2 by 1 pixels"},
		{"%2 50\n%2\n" + strings.Repeat("5 2\n", 99), "declares 100 rows but there are 99"},
		{"a,class\n" + strings.Repeat("5,cat\n", 2000) + "5,c\x00\x00\x00", "line 2002: a NUL byte"},
	} {
		for _, bytes := range []int{0, 1000} {
			_, err := readInParts(t, read.Options{}, save(t, folder, "in", c.contents), bytes)
			contains(t, fmt.Sprint(err), folder, c.says)
		}
	}
	fromText(t, "P5 2 1 255\nab\n", read.Options{}).hasRows([]float64{'a', 'b'})
	refused(t, "5\n6\n", read.Options{LabelsFile: save(t, folder, "in.cls", "% 3\n1\t1\n2\t2\n")}, "in.cls", "declares 3 labels but there are 2")
}

// failsOnce reports an error, and then the end of the file.
type failsOnce struct{ failed bool }

func (r *failsOnce) Read([]byte) (int, error) {
	if r.failed {
		return 0, io.EOF
	}
	r.failed = true
	return 0, iotest.ErrTimeout
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	for _, contents := range []string{flowers, countingText(9000), smallLibSVM, smallPGM, smallIDX} {
		_, err := read.From(io.MultiReader(strings.NewReader(contents), &failsOnce{}), "pipe", read.Options{})
		contains(t, fmt.Sprint(err), "pipe: the file cannot be read (timeout)")
	}
}
