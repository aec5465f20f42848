package figure

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/topolearn/topolearn/internal/fileout"
)

// Format is a kind of file that a Picture can be written as.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != PNG && format != SVG && format != PDF {
		return "", fmt.Errorf("a picture cannot be written as %q: end its name in .png, .svg or .pdf", path)
	}
	return format, nil
}

const (
	pixelsPerPoint = 2
	margin         = 20
)

// Picture is a finished drawing, which any Format can hold.
type Picture struct {
	// description is its title and caption.
	description string
	whole       block
}

// newPicture sets a title and a caption above the body.
func newPicture(title, caption string, body block) *Picture {
	width := max(body.width, 420)
	heading := stack(4, paragraph(title, titleText, width), paragraph(caption, noteText, width))
	return &Picture{title + ". " + caption, padded(margin, stack(14, heading, body))}
}

// Save writes the picture, whole or not at all, in the format of its extension.
func (p *Picture) Save(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return fileout.Write(path, func(w io.Writer) error { return p.Write(w, format) })
}

// Write writes the picture in a format.
func (p *Picture) Write(w io.Writer, format Format) (err error) {
	width, height := vg.Length(int(p.whole.width+1)), vg.Length(int(p.whole.height+1))
	draw := func(canvas vg.Canvas) {
		whole := pen{canvas: canvas, pageHeight: float64(height)}
		whole.fill(white, rectangle(0, 0, float64(width), float64(height)))
		p.whole.draw(whole)
	}
	switch format {
	case PNG:
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(72*pixelsPerPoint))
		draw(canvas)
		_, err = vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	case PDF:
		canvas := vgpdf.New(width, height)
		draw(pdfCanvas{canvas})
		_, err = canvas.WriteTo(w)
	case SVG:
		var text bytes.Buffer
		canvas := vgsvg.New(width, height)
		draw(canvas)
		if _, err = canvas.WriteTo(&text); err == nil {
			_, err = portableSVG.WriteString(w, text.String())
		}
	default:
		err = fmt.Errorf("unknown format %q: use png, svg or pdf", format)
	}
	return err
}

// portableSVG names fonts of the same widths, and the true type of embedded
// images. Users' text cannot match, as its quotation marks are escaped.
var portableSVG = strings.NewReplacer(
	`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	`"data:image/jpg;`, `"data:image/png;`,
)
