package format

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// foreignFormat is one that is known and not read. Naming it keeps it from being half read as a table.
type foreignFormat struct {
	name, mend string
	// is looks at the file's first bytes.
	is func(head string) bool
}

const (
	mendUnpack  = "unpack it, or pack it with gzip, bzip2 or zstd"
	mendExtract = "unpack it, and give the table or the folder of pictures"
	mendSheet   = "save it as .xlsx or CSV"
	mendTable   = "save the table as CSV or Parquet"
	mendArray   = "save the array as .npy, or the table as CSV or Parquet"
	mendPicture = "convert it to PNG"
)

// foreignFormats are tried in order.
var foreignFormats = []foreignFormat{
	{"compressed with xz", mendUnpack, signature(0, "\xfd7zXZ\x00")},
	{"compressed with LZMA", mendUnpack, signature(0, "\x5d\x00\x00")},
	{"compressed with LZ4", mendUnpack, signature(0, "\x04\x22\x4d\x18")},
	{"compressed with Unix compress", mendUnpack, signature(0, "\x1f\x9d")},
	{"a tar archive", mendExtract, signature(257, "ustar\x00", "ustar  \x00")},
	{"a 7z archive", mendExtract, signature(0, "7z\xbc\xaf\x27\x1c")},
	{"a RAR archive", mendExtract, signature(0, "Rar!\x1a\x07")},

	{"a Feather or Arrow file", mendTable, signature(0, "ARROW1\x00\x00", "FEA1")},
	{"an Arrow stream", mendTable, signature(0, "\xff\xff\xff\xff")},
	{"an ORC file", mendTable, signature(0, "ORC")},
	{"an Avro file", mendTable, signature(0, "Obj\x01")},
	{"a MATLAB file", "save the matrix as CSV, with writematrix", signature(0, "MATLAB ")},
	{"an HDF5 file", mendArray, signature(0, "\x89HDF\r\n\x1a\n")},
	{"a NetCDF file", mendArray, signature(0, "CDF\x01", "CDF\x02", "CDF\x05")},
	{"a Python pickle", mendArray, signature(0, "\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05")},
	{"an .rds or .RData file of R", "save the table with write.csv", signature(0, "X\n\x00\x00\x00", "RDX2\n", "RDX3\n")},
	{"an SQLite database", mendTable, signature(0, "SQLite format 3\x00")},
	{"a DuckDB database", mendTable, signature(8, "DUCK")},
	{"an SPSS file", mendTable, signature(0, "$FL2", "$FL3")},
	{"a Stata file", mendTable, signature(0, "<stata_dta>", "\x71\x02\x01", "\x72\x02\x01", "\x73\x02\x01", "\x71\x01\x01", "\x72\x01\x01", "\x73\x01\x01")},
	{"a SAS file", mendTable, signature(12, "\xc2\xea\x81\x60\xb3\x14\x11\xcf")},
	{"a SAS transport file", mendTable, opening(`HEADER RECORD\*{7}LIB`)},
	{"an old .xls workbook, or an Office file with a password", mendSheet + ", with no password", signature(0, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")},

	{"a TIFF picture", mendPicture, signature(0, "II*\x00", "MM\x00*", "II+\x00", "MM\x00+")},
	{"a GIF picture", mendPicture, signature(0, "GIF87a", "GIF89a")},
	{"a WebP picture", mendPicture, signature(8, "WEBPVP8")},
	{"a BMP picture", mendPicture, func(head string) bool { return signature(0, "BM")(head) && signature(6, "\x00\x00\x00\x00")(head) }},
	{"a HEIC or AVIF picture", mendPicture, signature(4, "ftypheic", "ftypheix", "ftypmif1", "ftypavif")},
	{"a DICOM picture", mendPicture, signature(128, "DICM")},
	{"a PPM picture", mendPicture, opening(`P[36]\r?\n(#.*\n)*\d+ \d+\s+(255|65535)\s|P6 \d+ \d+ 255\s`)},

	{"a PDF document", mendTable, opening(`%PDF-\d`)},
	{"an RTF document", "save it as plain text", opening(`\{\\rtf1`)},
	{"a Git LFS pointer", "fetch the file itself with git lfs pull", opening(`version https://git-lfs`)},
	{"an HTML page", "download the data file itself, or " + mendTable, opening(`(?i)<!doctype html|<html(\s+\w+[=:]|>\s*<)|<table(\s+\w+=|>\s*<t[rhb])`)},
	{"XML or HTML", mendTable, isXML},
	{"JSON or JSON Lines", mendTable, isJSON},
}

// foreignArchives are zip files, each known by a member. Workbooks and .npz are told apart first.
var foreignArchives = []struct{ name, mend, member string }{
	{"an OpenDocument file, such as .ods", mendSheet, "META-INF/manifest.xml"},
	{"an .xlsb workbook", mendSheet, "xl/workbook.bin"},
	{"a Numbers document", "export it as .xlsx or CSV", "Index/Document.iwa"},
	{"a Word document", mendTable, "word/document.xml"},
	{"a PyTorch file", "save the tensor as .npy", "/data.pkl"},
}

// signature matches any of some bytes at an offset. The file must also have a
// control character, since a table's first name may be ORC.
func signature(offset int, magics ...string) func(string) bool {
	return func(head string) bool {
		return len(head) > offset &&
			slices.ContainsFunc(magics, func(magic string) bool { return strings.HasPrefix(head[offset:], magic) }) &&
			strings.ContainsAny(head, "\x00\x01\x02\x03\x04\x05\x06\x07\x08")
	}
}

// opening matches text, after any blank space.
func opening(pattern string) func(string) bool {
	return regexp.MustCompile(`^\s*(?:` + pattern + `)`).MatchString
}

// Python writes these in JSON, though the standard has no such numbers.
var nonFiniteJSON = strings.NewReplacer("NaN", "0", "Infinity", "0")

// isJSON asks for nothing but arrays and objects, so a table whose first cell is one is not JSON.
func isJSON(head string) bool {
	head = strings.TrimSpace(head)
	if !strings.HasPrefix(head, "[") && !strings.HasPrefix(head, "{") {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(nonFiniteJSON.Replace(head)))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		}
		if value[0] != '[' && value[0] != '{' {
			return false
		}
	}
}

// isXML asks for a declaration, or for elements that close and no text outside
// them. So a table with the names <DATE> and <OPEN> is not XML.
func isXML(head string) bool {
	head = strings.TrimSpace(head)
	if !strings.HasPrefix(head, "<") {
		return false
	}
	if strings.HasPrefix(head, "<?xml ") {
		return true
	}
	decoder := xml.NewDecoder(strings.NewReader(head))
	decoder.Strict = false
	depth := 0
	closed := false
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return closed
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
			closed = true
		case xml.CharData:
			if depth == 0 && len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		}
	}
}

// checkNotForeign names the file's format, if it is a foreign one.
func checkNotForeign(in *Input) error {
	const headBytes = 4 << 10
	raw, _ := in.Peek(headBytes)
	// The signatures of text must be found in any encoding.
	heads := []string{string(raw), string(textHead(in, headBytes))}
	for _, f := range foreignFormats {
		if slices.ContainsFunc(heads, f.is) {
			return refuseForeign(in, f.name, f.mend)
		}
	}
	return nil
}

func refuseForeign(in *Input, name, mend string) error {
	return in.Errorf(0, "this is %s, which cannot be read: %s", name, mend)
}
