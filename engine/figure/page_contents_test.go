package figure_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"html"
	"math"
	"regexp"
	"slices"
	"testing"
)

// pageContents is all that a report holds, with its payloads decoded.
type pageContents struct {
	// text is the page's source and that of its pictures.
	text string
	// numbers is every number in its data, packed or not.
	numbers []float64
	// rows is the packed rows: the generator's.
	rows [][]float64

	Layers []struct {
		Name   string
		Values []*float64
	}
	Segments struct {
		Groups []struct {
			Rows   int
			Values []*float64
		}
	}
}

var (
	pageData     = regexp.MustCompile(`(?s)<script type="application/json" id="data">(.*?)</script>`)
	pagePictures = regexp.MustCompile(`src="data:image/([^;]+);base64,([^"]+)"`)
)

func contentsOf(t *testing.T, page string) *pageContents {
	t.Helper()
	c := &pageContents{text: html.UnescapeString(page)}
	for _, picture := range pagePictures.FindAllStringSubmatch(c.text, -1) {
		c.text += html.UnescapeString(string(must(base64.StdEncoding.DecodeString(picture[2]))))
	}
	if found := pageData.FindStringSubmatch(page); found != nil {
		var tree any
		for _, target := range []any{&tree, c} {
			if err := json.Unmarshal([]byte(found[1]), target); err != nil {
				t.Fatal(err)
			}
		}
		c.collect(tree)
	}
	return c
}

func (c *pageContents) collect(value any) {
	switch value := value.(type) {
	case float64:
		c.numbers = append(c.numbers, value)
	case []any:
		for _, item := range value {
			c.collect(item)
		}
	case map[string]any:
		if packed, ok := value["bytes"].(string); ok {
			floats := unpacked(must(base64.StdEncoding.DecodeString(packed)), int(value["size"].(float64)))
			c.numbers = append(c.numbers, floats...)
			c.rows = slices.AppendSeq(c.rows, slices.Chunk(floats, int(value["width"].(float64))))
		}
		for _, item := range value {
			c.collect(item)
		}
	}
}

func unpacked(bytes []byte, size int) (floats []float64) {
	for one := range slices.Chunk(bytes, size) {
		if size == 4 {
			floats = append(floats, float64(math.Float32frombits(binary.LittleEndian.Uint32(one))))
		} else {
			floats = append(floats, math.Float64frombits(binary.LittleEndian.Uint64(one)))
		}
	}
	return floats
}

// holds reports whether some number is within a thousandth of a value.
func (c *pageContents) holds(value float64) bool {
	return slices.ContainsFunc(c.numbers, func(number float64) bool { return math.Abs(number-value) <= 1e-3*math.Abs(value) })
}

// wantLayer compares a layer's values, with NaN for a blank.
func (c *pageContents) wantLayer(t *testing.T, name string, want ...float64) {
	t.Helper()
	var got []*float64
	for _, l := range c.Layers {
		if l.Name == name {
			got = l.Values
		}
	}
	same := func(got *float64, want float64) bool {
		return got == nil && math.IsNaN(want) || got != nil && math.Abs(*got-want) < 1e-3
	}
	if !slices.EqualFunc(got, want, same) {
		t.Errorf("layer %s is %s, want %v", name, must(json.Marshal(got)), want)
	}
}
