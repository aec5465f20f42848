package read_test

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func npyDeclaring(shape string) string {
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }\n"
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + "12345678"
}

func zipDeclaring(t *testing.T, name string, size uint64) string {
	t.Helper()
	var file strings.Builder
	w := zip.NewWriter(&file)
	_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func pngDeclaring(side uint32) string {
	chunk := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side), 8, 0, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))) + "\x00\x00\x00\x00IDAT"
}

func TestDeclaredSizesAreNotAllocated(t *testing.T) {
	for name, c := range map[string]struct{ contents, says string }{
		"IDX of 2^40":      {"\x00\x00\x08\x02\x00\x10\x00\x00\x00\x10\x00\x00", "limit"},
		"IDX of 2^32":      {"\x00\x00\x0e\x02\x00\x01\x00\x00\x00\x01\x00\x00", "cut short"},
		"gzipped IDX":      {gzipped("\x00\x00\x0e\x02\x00\x01\x00\x00\x00\x01\x00\x00"), "cut short"},
		"npy of 2^40":      {npyDeclaring("1073741824, 1024"), "limit"},
		"npy of 2^32":      {npyDeclaring("4294967296,"), "cut short"},
		"npy past 2^64":    {npyDeclaring("99999999999999999999999, 4294967296"), "limit"},
		"npy, too wide":    {npyDeclaring("1, 2000000"), "limit"},
		"npy, long header": {"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "header"},
		"npz":              {zipDeclaring(t, "x.npy", 1<<40), "declares"},
		"xlsx":             {zipDeclaring(t, "xl/workbook.xml", 1<<40), "declares"},
		"PNG":              {pngDeclaring(1 << 20), "limit"},
		"PGM":              {"P5 1048576 1048576 255\n", "cut short"},
		"lrn":              {"% 1073741824\n% 1024\n1\n", "limit"},
		"wts":              {"%1048576 1048576\n%1\n1\n", "limit"},
		"libsvm index":     {"1 1099511627776:1\n", "limit"},
		"sparse rows":      {"%%MatrixMarket matrix coordinate real general\n1000000000 5 1\n1 1 1\n", "limit"},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, t.TempDir(), "in", c.contents)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := read.File(path, read.Options{})
			runtime.ReadMemStats(&after)
			contains(t, strings.TrimPrefix(fmt.Sprint(err), path), c.says)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 20<<20 {
				t.Errorf("allocated %d bytes", allocated)
			}
		})
	}
}

func TestTextPastALimitIsRefused(t *testing.T) {
	var distinct strings.Builder
	for i := range 70_000 {
		fmt.Fprintf(&distinct, "1,%d\n", i)
	}
	refused(t, distinct.String(), read.Options{Label: "2"}, "limit of 4096 classes")
	refused(t, distinct.String(), read.Options{Categorical: []string{"2"}}, "limit is 10000")
	refused(t, strings.Repeat("1,", 1<<20)+"1\n", read.Options{}, "limit is 1048576")
	refused(t, "a,b\n"+strings.Repeat("1", 65<<20), read.Options{}, "line 2", "limit of 64 MB")
}
