package read_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/option"
)

func replaced(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(flowers) }

func withIndex(corner, separator string) string {
	text := ""
	for i, line := range slices.Collect(strings.Lines(replaced(",", separator))) {
		if i == 0 {
			text += corner + line
		} else {
			text += fmt.Sprintf(`"%d"%s%s`, i, separator, line)
		}
	}
	return text
}

func savedWays() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced(",", "\t", "\n", "\r\n"))
	return map[string]string{
		"clean":                      flowers,
		"gzip":                       gzipped(flowers),
		"semicolons":                 replaced(",", ";"),
		"tabs":                       replaced(",", "\t"),
		"bars":                       replaced(",", "|"),
		"runs of spaces":             replaced(",", "   ", "\n", " \n  "),
		"tabs and spaces":            replaced(",s", " s", ",v", " v", ",c", " c", ",", "\t"),
		"decimal commas":             replaced(",", ";", ".", ","),
		"decimal commas and spaces":  replaced(",", " ", ".", ","),
		"quoted decimal commas":      `"` + strings.TrimSuffix(replaced(",", `","`, ".", ",", "\n", "\"\n\""), `"`),
		"spaces round quotes":        `"` + strings.TrimSuffix(replaced(",", `" , "`, "\n", "\" \n \""), `"`),
		"byte-order mark":            "\ufeff" + flowers,
		"UTF-16":                     utf16,
		"CRLF":                       replaced("\n", "\r\n"),
		"CR":                         replaced("\n", "\r"),
		"no last line end":           strings.TrimSpace(flowers),
		"empty rows":                 replaced("\n", "\n\n,,\n  \n"),
		"trailing separator":         replaced("\n", ",\n"),
		"trailing separator in rows": replaced("a\n", "a,\n", "r\n", "r,\n"),
		"spaces round cells":         replaced(",", " , "),
		"typeset minus":              replaced("-", "−"),
		"exponents":                  replaced("5.1", "5.1E+000", "0.25", "25e-2"),
		"title":                      "Flowers of 1936\n\n" + flowers,
		"padded title":               "Flowers,,\n,,\n" + flowers,
		"title with commas":          "Flowers, measured, in, 1936\nSource:,Anderson\n" + flowers,
		"title longer than table":    strings.Repeat("A line of title\n", 9) + flowers,
		"separator line":             "sep=;\n" + replaced(",", ";"),
		"comments":                   "# a, b, \"c\n// 1,2,3\n" + replaced("7,", "# 1,2,3\n7,"),
		"header as a comment":        "# " + flowers,
		"pandas index":               withIndex(",", ","),
		"pandas index, saved twice":  withIndex("Unnamed: 0,", ","),
		"index called #":             withIndex("#\t", "\t"),
		"R write.csv":                withIndex(`"",`, ","),
		"R write.table":              withIndex("", " "),
		"empty margin":               ",Flowers,,\n," + strings.TrimSuffix(replaced("\n", "\n,"), ","),
	}
}

func TestTablesReadAsTheCleanFile(t *testing.T) {
	for name, text := range savedWays() {
		t.Run(name, func(t *testing.T) {
			fromText(t, text, read.Options{Label: "class"}).hasFlowers().hasNames("length", "width")
			fromText(t, text, read.Options{}).hasRows(flowerRows...).hasNames("length", "width")
			collect(t, read.Options{Label: "last"}, func(o read.Options) (*dataset.Dataset, error) {
				return read.From(iotest.OneByteReader(strings.NewReader(text)), "pipe", o)
			}).hasFlowers()
		})
	}
}

func TestHeadersAreToldFromRows(t *testing.T) {
	_, body, _ := strings.Cut(flowers, "\n")
	label := read.Options{Label: "3"}
	fromText(t, body, label).hasFlowers().hasNames("x1", "x2").says("no header", option.Header+" yes")
	fromText(t, "A title\n"+body, label).hasFlowers().says("title")
	fromText(t, "0,1,2\n"+body, read.Options{Label: "last"}).hasFlowers().hasNames("0", "1").says(option.Header + " no")
	fromText(t, "410,530,class\n"+body, read.Options{Label: "class"}).hasFlowers().hasNames("410", "530")
	fromText(t, "land,2019,2020\nA,5,7\nB,4,4\n", read.Options{}).hasNames("2019", "2020").says(option.Header + " no")
	fromText(t, "2019,2020\n2001,2005\n", read.Options{}).hasNames("x1", "x2")
	fromText(t, "% fat,age\n1,2\n3,4\n", read.Options{}).hasNames("% fat", "age")
	fromText(t, "1,2,3\n4,5,6\n", read.Options{}).hasRows([]float64{1, 2, 3}, []float64{4, 5, 6})
	fromText(t, "1,2\n4,5\n", read.Options{Header: "yes"}).hasRows([]float64{4, 5})
	fromText(t, "#1,2,3\n#2,5,6\n", read.Options{ID: "1"}).hasRows([]float64{2, 3}, []float64{5, 6})
	fromText(t, "Title\nx\n1\n2\n", read.Options{}).hasNames("x").hasRows([]float64{1}, []float64{2})
	fromText(t, "red,small\nred,large\nblue,small\n", read.Options{Categorical: []string{"1", "2"}}).hasNames("x1", "x2")
	fromText(t, "9,9\n"+flowers, read.Options{SkipLines: 1, Label: "class"}).hasFlowers()
}

func TestAmbiguousTablesNameTheFlagThatSettlesThem(t *testing.T) {
	refused(t, "1.5,oops,3\n1,2,3\n4,5,6\n", read.Options{}, "line 1", `"oops"`, option.Header)
	refused(t, "410,530,kind\n"+strings.Repeat("1,2,a\n3,4,b\n", 10), read.Options{}, "line 1", option.Header)
	refused(t, "a,b\n1,2,3,4\n5,6,7,8\n9,1,2,3\n", read.Options{}, "line 1", option.SkipLines+" 1")

	const oneColumn = "x\n5,1\n4,9\n"
	refused(t, oneColumn, read.Options{}, "line 2", option.Separator)
	fromText(t, oneColumn, read.Options{Separator: ";"}).hasRows([]float64{5.1}, []float64{4.9})

	const grouped = "a;b\n1,234;5\n2,500;6\n"
	refused(t, grouped, read.Options{}, "line 2", `"1,234"`, option.Decimal)
	fromText(t, grouped, read.Options{Decimal: "point"}).hasRows([]float64{1234, 5}, []float64{2500, 6})
	fromText(t, grouped, read.Options{Decimal: "comma"}).hasRows([]float64{1.234, 5}, []float64{2.5, 6})
	refused(t, "a;b\n1,5;1.234\n2,5;2.500\n", read.Options{}, "line 2", `"1.234"`, option.Decimal)

	refused(t, "a;b\n1.234;5\n12;6\n", read.Options{}, "line 2", `"1.234"`, option.Decimal)
	fromText(t, "a;b\n1.234;0.5\n", read.Options{}).hasRows([]float64{1.234, 0.5})

	const latin = "\xb5m,b\n1,2\n"
	refused(t, latin, read.Options{}, "line 1, column 1", option.Encoding)
	fromText(t, latin, read.Options{Encoding: "windows-1252"}).hasNames("µm", "b")
}

func TestNoRowIsTakenForACommentInSilence(t *testing.T) {
	label := read.Options{Label: "tag"}
	fromText(t, "tag\tx\nok\t1\n%\t2\n#\t3\n", label).hasLabels("ok", "%", "#")
	fromText(t, "tag x\nok 1\n#b 2\n", label).hasLabels("ok").says("line 3", "comment", "quotes")
	fromText(t, "tag x\nok 1\n\"#b\" 2\n", label).hasLabels("ok", "#b")
	fromText(t, "tag,x\nok,1\n# 2,2\n", label).hasLabels("ok").says("line 3")
}

func TestThousandsAreReadWhereTheyCannotBeDecimals(t *testing.T) {
	fromText(t, "a,b\n\"1,234.5\",\"1,234,567\"\n", read.Options{}).hasRows([]float64{1234.5, 1234567})
	fromText(t, "a;b\n1.234,5;1\u00a0234\n", read.Options{}).hasRows([]float64{1234.5, 1234})
}

func TestFaultsAreReportedWithTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "no rows",
		"a,b\n":                           "no rows",
		"Delta 15 N,Delta 13 C\n":         "no rows",
		"a,b\n1,2\n3\n4,5\n":              "line 3: the table has 2 columns but this row has 1",
		"a,b\n1,2\n3,4,5\n":               "line 3: the table has 2 columns but this row has 3",
		"a,b\n1,2,3\n":                    "line 2: the table has 2 columns but this row has 3",
		"a,b,c\n1,2\n3,4\n":               "line 1: the header has 3 cells but the rows have 2",
		"1,2\n3,4,5\n6,7,8\n":             "line 1: the table has 3 columns but this row has 2",
		"a,b\n1,2\n\n3,oops\n":            `line 4, column 2 ("b"): "oops" is not a number`,
		"a,b\n1,2\n3,0x10\n":              `"0x10" is not a number`,
		"a,b\n1,2\n#2b,4\n":               `line 3, column 1 ("a"): "#2b" is not a number`,
		"a,b,c\n1,2,\"x\ny\"\n3,1e999,\n": `line 4, column 2 ("b"): "1e999" is past the limit`,
		"a,b\n1,-inf\n":                   `"-inf" is past the limit`,
		"a,b\n1,2\n3,\"4\n5,6\n":          "line 3: a quotation mark is never closed",
		"a,a\n1,2\n":                      `columns 1 and 2 are both called "a"`,
		"a,b\nx,y\n":                      "no column of numbers",
		"\xd0\xcf\x11\xe0\x00\x00":        "not text",
		gzipped(flowers)[:40]:             "cut short",
	} {
		refused(t, text, read.Options{}, want)
	}
}

func TestLargeTablesKeepTheirOrderAndLines(t *testing.T) {
	const rows = 80_000
	var text strings.Builder
	text.WriteString("id,value,remark\n")
	for i := range rows {
		fmt.Fprintf(&text, "r%d,%d.5,\"two\nlines\"\n", i, i)
	}
	data := fromText(t, text.String(), read.Options{ID: "id"})
	equal(t, "rows", data.Len(), rows)
	for i := range rows {
		if data.Row(nil, i)[0] != float64(i)+0.5 || data.IDs()[i] != "r"+strconv.Itoa(i) {
			t.Fatalf("row %d is %v, called %s", i, data.Row(nil, i), data.IDs()[i])
		}
	}
	_, err := read.From(strings.NewReader(text.String()+"r,oops,\n"), "in.csv", read.Options{})
	var fault *dataset.Error
	if !errors.As(err, &fault) || fault.Line != 2*rows+2 || fault.Row != rows || fault.Column != 2 {
		t.Errorf("got %#v", fault)
	}
}

func TestNumbersReadAsStrconvReadsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[-+]?[0-9]{1,17}(\.[0-9]{0,17})?([eE]-?[0-9])?`).Draw(t, "cell")
		want, _ := strconv.ParseFloat(cell, 64)
		for decimal, mark := range map[string]string{"point": ".", "comma": ","} {
			data, err := read.From(strings.NewReader("a;b\n1;"+strings.Replace(cell, ".", mark, 1)), "in.csv", read.Options{Decimal: decimal})
			if err != nil {
				t.Fatal(err)
			}
			if got := data.Row(nil, 0)[1]; math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestStandardInput(t *testing.T) {
	file, err := os.Open(save(t, t.TempDir(), "in", flowers))
	if err != nil {
		t.Fatal(err)
	}
	defer func(original *os.File) { os.Stdin, _ = original, file.Close() }(os.Stdin)
	os.Stdin = file
	fromPath(t, "-", read.Options{Label: "class"}).hasFlowers()
}
