package read_test

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

func underZstd(t testing.TB, contents string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	return string(encoder.EncodeAll([]byte(contents), nil))
}

func FuzzPacked(f *testing.F) { fuzz(f, underZstd(f, flowers), testdata(f, "flowers.csv.bz2")) }

func TestAPackedTableIsTheCleanTable(t *testing.T) {
	label := read.Options{Label: "class"}
	for _, contents := range []string{
		testdata(t, "flowers.csv.bz2"),
		underZstd(t, flowers),
		underZstd(t, flowers[:30]) + underZstd(t, flowers[30:]),
		underZstd(t, testdata(t, "pandas.parquet")),
		zipped(t, zip.Deflate, "data/", "", "data/flowers.csv", flowers, "__MACOSX/data/._flowers.csv", "\x00", "data/.DS_Store", "\x00"),
		zipped(t, zip.Store, "./flowers.csv.gz", gzipped(flowers)),
		zipped(t, zip.Deflate, "flowers.xlsx", testdata(t, "pandas.xlsx")),
	} {
		fromText(t, contents, label).hasFlowers()
	}
	described := zipped(t, zip.Deflate, "README.txt", "1,2\n", "flowers.data", flowers, "flowers.names", "length\n", "Index", "")
	fromText(t, described, label).hasFlowers().says(`read "flowers.data"`, `"flowers.names"`)
	fromText(t, "BZh9,b\n1,2\n", read.Options{}).hasNames("BZh9", "b")
}

func TestAZipMustHoldOneTable(t *testing.T) {
	refused(t, zipped(t, zip.Store, "train.csv", flowers, "test.csv", flowers, "README", ""), read.Options{}, `("train.csv", "test.csv")`, "unpack")
	refused(t, zipped(t, zip.Store, "README.md", flowers), read.Options{}, "no table", "README.md")
	refused(t, zipped(t, zip.Store), read.Options{}, "empty")
	refused(t, zipped(t, zip.Store, "a.pgm", smallPGM, "b.pgm", smallPGM), read.Options{}, "give the folder")
	refused(t, zipped(t, zip.Store, "inner.zip", zipped(t, zip.Store, "a.csv", flowers)), read.Options{}, "in.csv:inner.zip", "within an archive")
}

func TestDamageToAPackedTableIsFound(t *testing.T) {
	label := read.Options{Label: "class"}
	for _, table := range []string{flowers, denseARFF} {
		refused(t, strings.Replace(zipped(t, zip.Store, "a", table), "5.1", "5.2", 1), label, "checksum")
	}
	refused(t, strings.Replace(zipped(t, zip.Store, "a", smallMarket), "1.5", "1.6", 1), read.Options{}, "checksum")
	for _, packed := range []string{testdata(t, "flowers.csv.bz2"), underZstd(t, flowers)} {
		refused(t, packed[:len(packed)-3], label, "copy or save it again")
		damaged := []byte(packed)
		damaged[len(damaged)-2] ^= 1
		refused(t, string(damaged), label, "copy or save it again")
	}
	// The frame asks for a window of 1 GiB.
	refused(t, "\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00a", read.Options{}, "window size")
}

func TestAZippedTableComesInParts(t *testing.T) {
	path := save(t, t.TempDir(), "in.zip", zipped(t, zip.Deflate, "in.csv", countingText(500)))
	parts, err := gathered(source(t, read.Options{Label: "class"}, path).Parts(1000))
	if err != nil || len(parts) < 2 {
		t.Errorf("got %d parts and %v", len(parts), err)
	}
}
