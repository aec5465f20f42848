package read_test

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func FuzzForeign(f *testing.F) { fuzz(f, `[{"a":1}]`, "<a><b>1</b></a>", "[1],[2]\n3,4\n", "ORC\x00") }

func TestAFormatThatIsNotReadIsNamed(t *testing.T) {
	for contents, name := range map[string]string{
		"ARROW1\x00\x00\xff":                                                 "Feather",
		"\x89HDF\r\n\x1a\n\x00":                                              "HDF5",
		"\xfd7zXZ\x00\x00":                                                   "xz",
		"\x80\x05\x95":                                                       "pickle",
		gzipped("X\n\x00\x00\x00\x03"):                                       ".rds",
		gzipped(strings.Repeat("\x00", 257) + "ustar\x00"):                   "tar",
		"%PDF-1.7\n1 0 obj\n":                                                "PDF",
		"[[1,2],\n[3,4],\n[5,6]]\n":                                          "JSON",
		"[1,2,3]\n[4,NaN,6]\n":                                               "JSON Lines",
		"\ufeff{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n":                       "JSON Lines",
		"\xff\xfe[\x001\x00]\x00":                                            "JSON",
		"[" + strings.Repeat("[1.5,2.5],\n", 900):                            "JSON",
		"\n<!DOCTYPE html>\n<p>1,2":                                          "HTML",
		"<rows>\n<row><a>1</a></row>\n</rows>\n":                             "XML",
		zipped(t, zip.Store, "a.json", "[1,2]"):                              "JSON",
		zipped(t, zip.Store, "content.xml", "", "META-INF/manifest.xml", ""): ".ods",
	} {
		refused(t, contents, read.Options{}, name, "which cannot be read: ")
	}
	refused(t, "1\n2\n", read.Options{LabelsFile: save(t, t.TempDir(), "y", "[\n0,\n1]")}, "JSON")
}

func TestATableThatOpensLikeAnotherFormatIsRead(t *testing.T) {
	for _, header := range []string{
		"[Na],[K]", "[1],[K]", "{a},{b}", `{"a":1},b`, "[time]\t[mass]", "<DATE>\t<OPEN>", "<5,>5", "<b>x</b>,y", "<table>,y",
		"ORC,BM", "GIF89a,b", "MATLAB version,b", "FEA1,FEA2", "P3,P6", "@relation,b",
	} {
		rows := "1,2\n3,5\n"
		if strings.Contains(header, "\t") {
			rows = strings.ReplaceAll(rows, ",", "\t")
		}
		fromText(t, header+"\n"+rows, read.Options{}).hasRows([]float64{1, 2}, []float64{3, 5})
	}
}
