package sniff

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

// None stands for no column.
const None = -1

// Heading is what a source says of its columns.
type Heading struct {
	Names []string
	// Named is false if the names are made up.
	Named bool
	// Label and ID are the columns that the format itself gives those roles.
	Label, ID int
	// LabelArray names the array that holds the labels, where they are not a column.
	LabelArray string
	// TargetArray is the same for the numbers to predict.
	TargetArray string
	// Unused are columns that the format says hold no data.
	Unused []int
	// Index is the columns that pandas or R wrote for its row index.
	Index []int
	// Nominal is the columns that the format says hold categories, even if they look like numbers.
	Nominal []int
	// HasNulls says that the format has its own mark for no value, which comes as an
	// empty cell. No text, not even NA, is then a missing label or category.
	HasNulls bool
}

// MadeUpName is x1 for column 0, and so on.
func MadeUpName(j int) string { return "x" + strconv.Itoa(j+1) }

// UnnamedHeading is that of a source with no header.
func UnnamedHeading(width int) Heading {
	h := Heading{Names: make([]string, width), Label: None, ID: None}
	for j := range h.Names {
		h.Names[j] = MadeUpName(j)
	}
	return h
}

// NamedHeading makes up the names that are empty. A first column with no name,
// or with the one that pandas and R give it on reading, is their row index.
func NamedHeading(names []string) Heading {
	h := Heading{Names: names, Named: true, Label: None, ID: None}
	for j, name := range names {
		if name == "" && j == 0 && len(names) > 1 || name == "Unnamed: 0" || strings.HasPrefix(name, "Unnamed: 0.") || name == "...1" || strings.HasPrefix(name, "__index_level_") {
			h.Index = append(h.Index, j)
		}
		if name == "" {
			for names[j] = MadeUpName(j); slices.Contains(names[:j], names[j]) || slices.Contains(names[j+1:], names[j]); {
				names[j] += "_"
			}
		}
	}
	return h
}

// NamesOf returns the names of some columns.
func (h Heading) NamesOf(columns []int) []string {
	var names []string
	for _, j := range columns {
		names = append(names, h.Names[j])
	}
	return names
}

// DeclaredHeading reads a line that should name so many columns.
func DeclaredHeading(in *input.File, line int, cells [][]byte, width int) (Heading, error) {
	if len(cells) != width {
		return Heading{}, in.Errorf(line, "there are %d names for %d columns: give each column one", len(cells), width)
	}
	names := make([]string, len(cells))
	for j, cell := range cells {
		if !utf8.Valid(cell) {
			return Heading{}, in.NotUnicode(line, j, cell)
		}
		names[j] = CellText(cell)
	}
	return NamedHeading(names), nil
}
