package read_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

func asPNG(t testing.TB, picture image.Image) string {
	t.Helper()
	var file strings.Builder
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// deepPNG holds the two values 200 and 65535.
func deepPNG(t testing.TB) string {
	t.Helper()
	return asPNG(t, &image.Gray16{Pix: []byte{0, 200, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 2, 1)})
}

// taggedPNG stores the rows 1 2 3 and 4 5 6, with an orientation.
func taggedPNG(t testing.TB, orientation byte) string {
	t.Helper()
	const endOfHeader = 33
	file := asPNG(t, &image.Gray{Pix: []byte{1, 2, 3, 4, 5, 6}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	body := []byte("eXIfMM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00")
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-4)), body...)
	return file[:endOfHeader] + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))) + file[endOfHeader:]
}

// likeFirstRelease has the schema that the first release gave pictures of a shape.
func likeFirstRelease(height, width int) read.Options {
	schema := dataset.Schema{Unnamed: true, ImageShape: []int{height, width}}
	for j := range height * width {
		schema.Columns = append(schema.Columns, dataset.Column{Name: fmt.Sprint("x", j+1)})
	}
	return read.Options{Like: &schema}
}

func FuzzPictureValues(f *testing.F) {
	fuzz(f, deepPNG(f), taggedPNG(f, 6), testdata(f, "sideways.jpg"), "P2 2 1 4095\n1 4095\n")
}

func TestSixteenBitsAreKept(t *testing.T) {
	fromText(t, deepPNG(t), read.Options{}).hasRows([]float64{200, 65535})
	fromText(t, "P5 2 1 65535\n\x00\x07\x01\x00", read.Options{}).hasRows([]float64{7, 256})
	fromText(t, "P2 3 1 4095\n1 2 4095\n", read.Options{}).hasRows([]float64{16, 32, 65535})
	coloured := image.NewRGBA64(image.Rect(0, 0, 1, 1))
	coloured.Set(0, 0, color.RGBA64{R: 1, G: 2, B: 3, A: 65535})
	fromText(t, asPNG(t, coloured), read.Options{}).hasRows([]float64{1, 2, 3})
}

func TestPicturesAreBroughtToOneDepth(t *testing.T) {
	folder := t.TempDir()
	shallow := save(t, folder, "a.pgm", smallPGM)
	deep := save(t, folder, "b.png", deepPNG(t))
	fromPath(t, folder, read.Options{}).hasRows([]float64{2570, 8224}, []float64{200, 65535}).says("257")

	deepModel := fromPath(t, deep, read.Options{}).like()
	equal(t, "notices", fromPath(t, deep, deepModel).hasRows([]float64{200, 65535}).notices, "")
	fromPath(t, shallow, deepModel).hasRows([]float64{2570, 8224}).says("warning", "8 bits")
	fromPath(t, deep, fromPath(t, shallow, read.Options{}).like()).hasRows([]float64{0, 255}).says("warning", "16 bits")

	both := collect(t, read.Options{}, func(o read.Options) (*dataset.Dataset, error) { return source(t, o, deep, shallow).All() })
	both.hasRows([]float64{200, 65535}, []float64{2570, 8224})
}

func TestPicturesFollowTheirRotationTag(t *testing.T) {
	for orientation, want := range map[byte][]uint8{
		1: {1, 2, 3, 4, 5, 6}, 2: {3, 2, 1, 6, 5, 4}, 3: {6, 5, 4, 3, 2, 1}, 4: {4, 5, 6, 1, 2, 3},
		5: {1, 4, 2, 5, 3, 6}, 6: {4, 1, 5, 2, 6, 3}, 7: {6, 3, 5, 2, 4, 1}, 8: {3, 6, 2, 5, 1, 4},
		9: {1, 2, 3, 4, 5, 6},
	} {
		equal(t, fmt.Sprint("orientation ", orientation), fromText(t, taggedPNG(t, orientation), read.Options{}).Bytes(), want)
	}
	upright := fromText(t, "P2 1 2 1\n0 1\n", read.Options{})
	for _, options := range []read.Options{{}, upright.like()} {
		photo := fromPath(t, "testdata/sideways.jpg", options).hasRows([]float64{0, 255})
		equal(t, "shape", photo.Schema().ImageShape, []int{2, 1})
	}
}

func TestAWhiteShapeOnAClearGroundShows(t *testing.T) {
	halfWhite := color.NRGBA{R: 255, G: 255, B: 255, A: 51}
	fromText(t, encoded(t, png.Encode, color.White, halfWhite, color.Transparent), read.Options{}).hasRows([]float64{0, 204, 255}).says("black on white")
	fromText(t, encoded(t, png.Encode, color.White, color.Black, color.Transparent), read.Options{}).hasRows([]float64{255, 0, 255})
	fromText(t, encoded(t, png.Encode, color.White, color.White), read.Options{}).hasRows([]float64{255, 255})
}

func TestAModelOfTheFirstReleaseGetsPicturesAsItDid(t *testing.T) {
	fromText(t, deepPNG(t), likeFirstRelease(1, 2)).hasRows([]float64{0, 255}).says("warning", "16 bits")
	fromText(t, "P2 2 1 65535\n200 65535\n", likeFirstRelease(1, 2)).hasRows([]float64{1, 255})
	fromText(t, taggedPNG(t, 3), likeFirstRelease(2, 3)).hasRows([]float64{1, 2, 3, 4, 5, 6}).says("warning", "rotation tag")
	fromText(t, encoded(t, png.Encode, color.White, color.Transparent), likeFirstRelease(1, 2)).hasRows([]float64{255, 255}).says("warning", "clear ground")
}

func TestTheFoldersOfASplitAreNotClasses(t *testing.T) {
	folderOf := func(subfolders ...string) string {
		root := t.TempDir()
		for _, subfolder := range subfolders {
			save(t, root, subfolder+"/a.pgm", smallPGM)
		}
		return root
	}
	for _, root := range []string{
		folderOf("train/cat", "train/dog", "test/cat", "test/dog"), folderOf("train/cat", "train/dog", "test"), folderOf("train/cat", "train/dog"),
	} {
		_, err := read.File(root, read.Options{})
		contains(t, fmt.Sprint(err), "name one of them", filepath.Join(root, "train"))
		fromPath(t, filepath.Join(root, "train"), read.Options{}).hasLabels("cat", "dog")
		fromPath(t, root, likeFirstRelease(1, 2)).says("warning", "split")
	}
	fromPath(t, folderOf("bus", "train"), read.Options{}).hasLabels("bus", "train")
	equal(t, "classes", len(fromPath(t, folderOf("ant", "bee", "cat", "test tube", "train"), read.Options{}).Classes()), 5)
	fromPath(t, folderOf("cat/day", "dog/day"), read.Options{}).hasLabels("cat", "dog").says("not the folders within")
}
