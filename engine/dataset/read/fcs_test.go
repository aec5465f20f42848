package read_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/internal/fcstest"
)

// stained has two events. The first holds 100 of CD4's dye and 10 of CD8's, and the second 0 and 40.
// A quarter of the first dye reaches the second detector, and half of the second reaches the first.
func stained(keywords ...string) fcstest.File {
	f := fcstest.File{
		Channels: []fcstest.Channel{{Detector: "FSC-A"}, {Detector: "FITC-A", Marker: "CD4"}, {Detector: "PE-A", Marker: "CD8/b"}},
		Values:   []float64{7, 105, 35, 9, 20, 40},
		Keywords: map[string]string{"$SPILLOVER": "2,FITC-A,PE-A,1,0.25,0.5,1"},
	}
	for pair := range slices.Chunk(keywords, 2) {
		f.Keywords[pair[0]] = pair[1]
	}
	return f
}

var (
	measuredEvents    = [][]float64{{7, 105, 35}, {9, 20, 40}}
	compensatedEvents = [][]float64{{7, 100, 10}, {9, 0, 40}}
	compensating      = read.Options{Compensate: "yes"}
)

func fcsText(f fcstest.File) string { return string(f.Bytes()) }

// handwritten follows the standard's own examples, and owes nothing to the writer of the other files.
const handwritten = "FCS2.0          60     188     191     198       0       0  " +
	`\$BYTEORD\4,3,2,1\$DATATYPE\I\$mode\L\$PAR\2\$P1B\16\$P1R\1024\$P1N\FS\$P1S\\$P2B\16\$P2R\256\$P2N\FL1\$P2S\CD3\\` + "\xb5" + `\$NEXTDATA\0\  ` + "  " +
	"\x03\xff\x00\x01\x84\x02\x01\x03"

func TestAnOldFCSFileHasNoCountAndFlagsInItsSpareBits(t *testing.T) {
	fromText(t, handwritten, read.Options{}).hasNames("FS", `CD3\µ`).hasRows([]float64{1023, 1}, []float64{2, 3})
}

func TestEveryWayToStoreEventsReadsTheSame(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := stained()
		f.Version = rapid.SampledFrom([]string{"2.0", "3.0", "3.1"}).Draw(r, "version")
		f.DataType = rapid.SampledFrom([]string{"F", "D", "I"}).Draw(r, "type")
		f.Delimiter = rapid.SampledFrom([]string{"/", `\`, "\f", "|"}).Draw(r, "delimiter")
		f.BigEndian = rapid.Bool().Draw(r, "big-endian")
		f.TextLast = rapid.Bool().Draw(r, "text last")
		for j := 0; j < len(f.Channels) && f.DataType == "I"; j++ {
			f.Channels[j].Bits = 8 * rapid.IntRange(1, 8).Draw(r, "bytes")
		}
		fromText(t, fcsText(f), read.Options{}).hasNames("FSC-A", "CD4", "CD8/b").hasRows(measuredEvents...)
		got := fromText(t, fcsText(f), compensating)
		for i, want := range compensatedEvents {
			if row := got.Row(nil, i); !floats.EqualApprox(row, want, 1e-14) {
				r.Fatalf("got %v, want %v", row, want)
			}
		}
	})
	for _, packed := range []string{gzipped(fcsText(stained())), zipped(t, zip.Deflate, "a.fcs", fcsText(stained()))} {
		fromText(t, packed, compensating).hasRows(compensatedEvents...)
	}
}

func TestWideValuesOfFCSKeepAllTheirDigits(t *testing.T) {
	channels := []fcstest.Channel{{Detector: "a", Range: math.MaxInt32}}
	fromText(t, fcsText(fcstest.File{DataType: "I", Channels: channels, Values: []float64{1<<30 + 1}}), read.Options{}).hasRows([]float64{1<<30 + 1})
	fromText(t, fcsText(fcstest.File{DataType: "D", Channels: channels, Values: []float64{0.1}}), read.Options{}).hasRows([]float64{0.1})
}

func TestAmplifiersAreUndoneAndTheClockIsLeftOut(t *testing.T) {
	f := fcstest.File{
		DataType: "I", Values: []float64{8, 10, 512, 256},
		Channels: []fcstest.Channel{{Detector: "Time"}, {Detector: "FS"}, {Detector: "FL1", Range: 1024}, {Detector: "FL2", Range: 1024}},
		Keywords: map[string]string{"$TIMESTEP": "0.25", "$P1G": "0.25", "$P2G": "4", "$P3E": "4,0", "$P4E": " 4.0,0.5"},
	}
	fromText(t, fcsText(f), read.Options{}).hasRows([]float64{2.5, 100, 5}).says(`clock: "Time"`)
	fromText(t, fcsText(f), read.Options{Columns: []string{"time"}}).hasRows([]float64{2})
}

func TestChannelsThatShareAMarkerAreToldApart(t *testing.T) {
	fromText(t, fcsText(stained("$P3S", "CD4", "$P1S", " ")), read.Options{}).hasNames("FSC-A", "CD4 (FITC-A)", "CD4 (PE-A)")
}

func TestTheSpilloverMatrixIsFoundAsMakersWriteIt(t *testing.T) {
	for name, matrix := range map[string]string{
		"SPILL": "2,PE-A,FITC-A,1,0.5,0.25,1", "$spillover": "2, 2, 3, 1, 0.25, 0.5, 1,",
	} {
		fromText(t, fcsText(stained("$SPILLOVER", "", name, matrix)), compensating).hasRows(compensatedEvents...)
	}
	// The first pivot is 0.
	fromText(t, fcsText(stained("$SPILLOVER", "2,FITC-A,PE-A,0,1,1,0")), compensating).hasRows([]float64{7, 35, 105}, []float64{9, 40, 20})

	supplement := "/SPILL/2,FITC-A,PE-A,1,0.25,0.5,1/"
	f := stained("$SPILLOVER", "", "$BEGINSTEXT", "1000", "$ENDSTEXT", fmt.Sprint(999+len(supplement)))
	fromText(t, fmt.Sprintf("%s%*s", fcsText(f), 1000-len(f.Bytes())+len(supplement), supplement), compensating).hasRows(compensatedEvents...)
}

func TestAMatrixThatCannotCompensateIsRefusedOnlyIfItMust(t *testing.T) {
	for matrix, fault := range map[string]string{
		"":                            "no spillover matrix",
		"2,FITC-A,PE-A":               "square of numbers",
		"-1,FITC-A":                   "square of numbers",
		"4294967296,FITC-A":           "the limit is 1000",
		"2,FITC-A,APC-A,1,0,0,1":      `"APC-A"`,
		"2,PE-A,PE-A,1,0,0,1":         `"PE-A"`,
		"2,FITC-A,PE-A,1,NaN,0,1":     `"NaN"`,
		"2,FITC-A,PE-A,1,0.1,10,1":    "no inverse",
		"2,FITC-A,PE-A,1e-320,0,0,0.": "no inverse",
	} {
		text := fcsText(stained("$SPILLOVER", matrix))
		refused(t, text, compensating, fault, "leave out")
		fromText(t, text, read.Options{}).hasRows(measuredEvents...)
	}
	refused(t, flowers, compensating, "only an FCS file")
}

func TestAModelOfCompensatedEventsHasLaterFilesCompensated(t *testing.T) {
	like := fromText(t, fcsText(stained()), read.Options{Compensate: "yes", Columns: []string{"CD4"}}).like()
	// It has a matrix of its own, which takes in a channel that the model does not use.
	later := fcsText(stained("$SPILLOVER", "2,FITC-A,PE-A,1,0,0.5,1"))
	fromText(t, later, like).hasRows([]float64{87.5}, []float64{0})
	refused(t, fcsText(stained("$SPILLOVER", "")), like, "trained on compensated events", "=no")
	fromText(t, "CD4\n3\n", like).hasRows([]float64{3}).says("taken to be compensated already")

	raw := fromText(t, later, read.Options{}).says("is not applied")
	_, err := raw.Match(*like.Like)
	contains(t, fmt.Sprint(err), "trained on compensated events, and these are not")
	fromText(t, later, raw.like()).hasRows(measuredEvents...)

	like.Compensate = "no"
	declared := fromText(t, later, like).hasRows([]float64{105}, []float64{20})
	if _, err := declared.Match(*like.Like); err != nil {
		t.Error(err)
	}
}

func TestSeveralFCSFilesAreEachCompensatedWholeOrInParts(t *testing.T) {
	folder := t.TempDir()
	// Its channels come in another order, and there are enough events for several goroutines.
	const events = 70_000
	long := fcstest.File{
		Channels: []fcstest.Channel{{Detector: "B", Marker: "CD8/b"}, {Detector: "A", Marker: "CD4"}, {Detector: "FSC-A"}},
		Keywords: map[string]string{"SPILL": "2,A,B,1,0.5,0,1"},
	}
	want := slices.Concat(compensatedEvents...)
	for i := range events {
		long.Values = append(long.Values, float64(i), 2, 3)
		want = append(want, 3, 2, float64(i-1))
	}
	s := source(t, compensating, save(t, folder, "a.fcs", fcsText(stained())), save(t, folder, "b.fcs", fcsText(long)))
	for _, partBytes := range []int{0, 100_000} {
		parts, err := gathered(s.Parts(partBytes))
		if err != nil {
			t.Fatal(err)
		}
		joined, err := dataset.Join(s.Schema(), parts...)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(joined.Floats(), want, func(a float32, b float64) bool { return float64(a) == b }) || joined.Position(events+1) != events-1 {
			t.Errorf("parts of %d bytes hold other events", partBytes)
		}
		equal(t, "streamed", len(parts) > 2, partBytes > 0)
	}
	_, err := read.File(folder, read.Options{})
	contains(t, fmt.Sprint(err), "*.fcs")
}

// withHeaderField replaces one of the header's offsets: 0 and 1 are those of the keywords, 2 and 3 those of the events.
func withHeaderField(file string, k int, change func(int) any) string {
	at := 10 + 8*k
	var offset int
	_, _ = fmt.Sscan(file[at:at+8], &offset)
	return fmt.Sprintf("%s%8v%s", file[:at], change(offset), file[at+8:])
}

func TestTheCommonSlipsInOffsetsAreForgiven(t *testing.T) {
	old := stained()
	old.Version = "2.0"
	blank := func(int) any { return "" }
	for _, text := range []string{
		withHeaderField(fcsText(old), 3, func(last int) any { return last + 1 }),
		withHeaderField(fcsText(old), 3, func(last int) any { return last - 1 }),
		withHeaderField(fcsText(old), 1, func(last int) any { return last + 1 }),
		withHeaderField(withHeaderField(fcsText(stained()), 2, blank), 3, blank),
		fcsText(stained("$ENDDATA", "7")),
		fcsText(stained()) + "00000000",
	} {
		fromText(t, text, read.Options{}).hasRows(measuredEvents...)
	}
	fromText(t, fcsText(stained("$NEXTDATA", "900")), read.Options{}).says("only the first is read")
}

func TestAnFCSFileThatLiesIsRefusedAtNoCost(t *testing.T) {
	whole := fcsText(stained())
	shifted := func(offset int) any { return offset + 4 }
	lies := map[string]string{
		fcsText(stained("$TOT", "1")):                   "no place of that size",
		fcsText(stained("$TOT", "3")):                   "no place of that size",
		fcsText(stained("$TOT", "0")):                   "no place of that size",
		fcsText(stained("$TOT", "-2")):                  `$TOT is "-2"`,
		fcsText(stained("$TOT", "4611686018427387903")): "no place of that size",
		fcsText(stained("$TOT", "1000000000", "$BEGINDATA", "1000", "$ENDDATA", "12000000999")): "cut short",
		fcsText(stained("$PAR", "4000000000")):                                                  "lacks the keyword $P4B",
		fcsText(stained("$PAR", "0")):                                                           `$PAR is "0"`,
		fcsText(stained("$PAR", "2")):                                                           "no place of that size",
		fcsText(stained("$P2B", "16")):                                                          "$P2B is 16",
		fcsText(stained("$DATATYPE", "I", "$P2B", "10")):                                        "whole bytes",
		fcsText(stained("$DATATYPE", "I", "$P2R", "")):                                          "lacks the keyword $P2R",
		fcsText(stained("$DATATYPE", "A")):                                                      "values as text",
		fcsText(stained("$MODE", "U")):                                                          "histograms",
		fcsText(stained("$BYTEORD", "3,4,1,2")):                                                 "byte order",
		fcsText(stained("$P2G", "-1")):                                                          "$P2G",
		fcsText(stained("$P2E", "4")):                                                           "$P2E",
		fcsText(stained("$P2E", "1e9,1")):                                                       "CD4",
		fcsText(stained("$BEGINSTEXT", "100", "$ENDSTEXT", "90000000")):                         "cut short",
		fcsText(fcstest.File{Channels: stained().Channels}):                                     "no rows",
		strings.Replace(whole, "FCS3.1", "FCS1.0", 1):                                           "version 1.0",
		withHeaderField(whole, 1, func(int) any { return 99999999 }):                            "cut short",
		withHeaderField(whole, 0, func(int) any { return -58 }):                                 "for an offset",
		withHeaderField(whole, 0, func(int) any { return 3 }):                                   "puts the keywords",
		withHeaderField(withHeaderField(whole+"    ", 2, shifted), 3, shifted):                  "and $BEGINDATA at",
	}
	for length := 10; length < len(whole); length++ {
		lies[whole[:length]] = "cut short"
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for text, fault := range lies {
		refused(t, text, read.Options{}, "in.csv", fault)
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / uint64(len(lies)); each > 64<<10 {
		t.Errorf("a refusal took %d bytes on average", each)
	}
}

func FuzzFCS(f *testing.F) {
	integers := stained("$P2E", "4,1", "$P3G", "2")
	integers.DataType = "I"
	integers.TextLast = true
	fuzz(f, fcsText(stained()), handwritten, fcsText(integers))
}

// FuzzFCSKeyword keeps the offsets true, so that a false keyword is reached.
func FuzzFCSKeyword(f *testing.F) {
	for _, pair := range [][2]string{
		{"$TOT", "2"}, {"$PAR", "3"}, {"$P2B", "32"}, {"$P2R", "1e300"}, {"$P3E", "4,1"}, {"$P3G", "1e-320"},
		{"$ENDDATA", "500"}, {"$SPILLOVER", "2,2,3,1e300,1,1e-300,1e300"},
	} {
		f.Add(pair[0], pair[1], true)
	}
	f.Fuzz(func(t *testing.T, name, value string, integers bool) {
		file := stained(name, value)
		if integers {
			file.DataType = "I"
		}
		data, err := read.From(bytes.NewReader(file.Bytes()), "in.fcs", compensating)
		if _, isWorded := errors.AsType[*dataset.Error](err); err != nil && !isWorded {
			t.Fatalf("%T: %v", err, err)
		}
		for i := 0; err == nil && i < data.Len(); i++ {
			if row := data.Row(nil, i); slices.ContainsFunc(row, func(v float64) bool { return math.IsInf(v, 0) }) {
				t.Fatalf("event %d is %v", i, row)
			}
		}
	})
}
