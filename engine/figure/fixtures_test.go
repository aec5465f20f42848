package figure_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/figure"
)

// must stops the tests at an error in their own set-up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func table(text string, options read.Options) *dataset.Dataset {
	return must(read.From(strings.NewReader(text), "rows.csv", options))
}

func written(t *testing.T, picture *figure.Picture, format figure.Format) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := picture.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func pixels(t *testing.T, picture *figure.Picture) *image.RGBA {
	t.Helper()
	return must(png.Decode(bytes.NewReader(written(t, picture, figure.PNG)))).(*image.RGBA)
}

// words parses a picture's SVG strictly, and returns its text, a line for each piece.
func words(t *testing.T, picture *figure.Picture) string {
	t.Helper()
	svg := written(t, picture, figure.SVG)
	for _, bad := range []string{"NaN,", ",NaN", "Inf,", `"NaN"`, ">NaN"} {
		if bytes.Contains(svg, []byte(bad)) {
			t.Errorf("the picture holds %s", bad)
		}
	}
	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		if element, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "path", "text", "image"}, element.Name.Local) {
			t.Errorf("the picture holds a %s element", element.Name.Local)
		}
		if letters, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(letters)) > 0 {
			text.WriteString(string(letters) + "\n")
		}
	}
}

func report(t *testing.T, model figure.Model, options figure.ReportOptions) string {
	t.Helper()
	var page strings.Builder
	if err := figure.Report(t.Context(), &page, model, options); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.1500s", want, text)
		}
	}
}
