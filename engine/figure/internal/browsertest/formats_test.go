package browsertest

import (
	"encoding/base64"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"gonum.org/v1/gonum/floats"
)

// thumbnail returns the colours of an image file as the browser draws it, on 64x64 pixels.
func (b *tab) thumbnail(name, mediaType string) []float64 {
	contents, err := os.ReadFile(filepath.Join(b.folder, name))
	b.check(err)
	return evaluate[[]float64](b, fmt.Sprintf(`(async () => {
		const image = Object.assign(new Image(), { src: "data:%s;base64,%s" });
		await image.decode();
		const large = new OffscreenCanvas(1024, 1024).getContext("2d");
		large.drawImage(image, 0, 0, 1024, 1024);
		const small = new Array(64 * 64 * 4).fill(0);
		large.getImageData(0, 0, 1024, 1024).data.forEach((level, at) => {
			small[4 * (64 * (at >> 16) + ((at >> 6) & 63)) + (at & 3)] += level / 256;
		});
		return small;
	})()`, mediaType, base64.StdEncoding.EncodeToString(contents)))
}

// formatsAgree has other people's programs draw the SVG and the PDF, and compares them with the PNG.
func formatsAgree(b *tab) {
	poppler := needProgram(b.T, "pdftoppm", "poppler-utils")
	// An SVG names its font but does not hold it, and another font has other widths.
	const font = "Liberation Sans"
	need(b.T, font, "fonts-liberation", exec.Command(needProgram(b.T, "fc-list", "fontconfig"), "--quiet", font).Run())
	for _, train := range []string{
		"stm digits.csv.gz --label class --image-shape 8x8 --grid 3x5 --lattice hex",
		"smnn iris.csv --label class --columns 1..2 --method paper --support medoids:12",
	} {
		b.topolearn("train -o m.topo "+train, nil)
		for _, format := range []string{"png", "svg", "pdf"} {
			b.topolearn("plot m.topo -o picture."+format, nil)
		}
		b.check(exec.Command(poppler, "-png", "-r", "144", "-singlefile", filepath.Join(b.folder, "picture.pdf"), filepath.Join(b.folder, "pdf")).Run())
		want := b.thumbnail("picture.png", "image/png")
		for name, mediaType := range map[string]string{"picture.svg": "image/svg+xml", "pdf.png": "image/png"} {
			gap := floats.Distance(b.thumbnail(name, mediaType), want, math.Inf(1))
			b.Logf("%s: %.0f", name, gap)
			if !(gap <= 40) {
				b.Errorf("%s: a part of %s differs from the PNG by %.0f of 255", train, name, gap)
			}
		}
	}
}
