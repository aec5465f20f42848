package read_test

import (
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset/read"
)

const smallPGM = "P5\n# remark\n2 1\n255\n\x0a\x20"

func encoded(t testing.TB, encode func(io.Writer, image.Image) error, pixels ...color.Color) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, pixel := range pixels {
		picture.Set(x, 0, pixel)
	}
	var file strings.Builder
	if err := encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAFolderHasASubfolderForEachClass(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "cat/10.pgm", smallPGM)
	save(t, folder, "cat/2.PGM", "P2 2 1 15\n0 15\n")
	save(t, folder, "cat/3.pgm", "P5 2 1 2\n\x01\x02")
	save(t, folder, "dog/a.png", encoded(t, png.Encode, color.Gray{Y: 7}, color.Transparent))
	save(t, folder, "dog/b.jpg", encoded(t, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 100}) }, color.Black, color.Black))
	save(t, folder, "dog/._a.png", "not a picture")
	save(t, folder, "notes.txt", "not a picture")
	data := fromPath(t, folder, read.Options{}).hasLabels("cat", "cat", "cat", "dog", "dog").says(`"notes.txt"`)
	equal(t, "pixels", data.Bytes(), []uint8{0, 255, 128, 255, 10, 32, 7, 255, 0, 0})
	equal(t, "ids", data.IDs(), []string{"cat/2.PGM", "cat/3.pgm", "cat/10.pgm", "dog/a.png", "dog/b.jpg"})
	equal(t, "shape", data.Schema().ImageShape, []int{1, 2})

	save(t, folder, "dog/c.pgm", "P2 1 2 1\n0 1\n")
	_, err := read.File(folder, read.Options{})
	contains(t, fmt.Sprint(err), "c.pgm", "1 wide and 2 high", "cat/2.PGM")
}

func TestOneColouredPictureMakesAllColoured(t *testing.T) {
	folder := t.TempDir()
	grey := save(t, folder, "a.pgm", smallPGM)
	save(t, folder, "b.png", encoded(t, png.Encode, color.White, color.RGBA{R: 1, G: 2, B: 3, A: 255}))
	data := fromPath(t, folder, read.Options{}).hasRows([]float64{10, 10, 10, 32, 32, 32}, []float64{255, 255, 255, 1, 2, 3})
	equal(t, "shape", data.Schema().ImageShape, []int{1, 2, 3})
	fromPath(t, grey, data.like()).hasRows([]float64{10, 10, 10, 32, 32, 32})
}

func TestAPictureMustHaveTheModelsShape(t *testing.T) {
	refused(t, "P2 1 2 1\n0 1\n", fromText(t, smallPGM, read.Options{}).like(), "[2 1]", "[1 2]")
}
