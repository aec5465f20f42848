package main

import (
	"github.com/topolearn/topolearn/engine/dataset"
)

// ninths divides a distance among the thirds of an image's height and width.
type ninths [3][3]float64

// imageParts says which ninth of an image each column lies in, by its name. It is empty for a table.
type imageParts map[string][2]int

func newImageParts(schema dataset.Schema) imageParts {
	layout, ok := schema.ImageLayout()
	if !ok {
		return nil
	}
	// A pixel goes by its middle.
	third := func(at, length int) int { return 3 * (2*at + 1) / (2 * length) }
	parts := imageParts{}
	for j, column := range schema.Columns {
		y, x := layout.Pixel(j)
		parts[column.Name] = [2]int{third(y, layout.Height), third(x, layout.Width)}
	}
	return parts
}

// sum reports false if the shares are not those of pixels, as with principal components.
func (parts imageParts) sum(shares []columnShare) (totals ninths, ok bool) {
	for _, c := range shares {
		at, isPixel := parts[c.Name]
		if !isPixel {
			return totals, false
		}
		totals[at[0]][at[1]] += c.Share
	}
	return totals, true
}

func (n ninths) describe(p *page) {
	p.line("share of the distance", "left", "centre", "right")
	for k, name := range []string{"top", "middle", "bottom"} {
		p.line(name, percent(n[k][0]), percent(n[k][1]), percent(n[k][2]))
	}
	p.line()
	p.line("-o FILE.png draws the row beside its prototype, and --json lists every pixel.")
}
