package read

import (
	"slices"
	"strconv"
	"strings"
)

// none stands for no column.
const none = -1

// heading is what a source says of its columns.
type heading struct {
	names []string
	// named is false if the names are made up.
	named bool
	// label and id are the columns that the format itself gives those roles.
	label, id int
	// unused are columns that the format says hold no data.
	unused []int
	// index is the columns that pandas or R wrote for its row index.
	index []int
}

func madeUpName(j int) string { return "x" + strconv.Itoa(j+1) }

func unnamedHeading(width int) heading {
	h := heading{names: make([]string, width), label: none, id: none}
	for j := range h.names {
		h.names[j] = madeUpName(j)
	}
	return h
}

// namedHeading makes up the names that are empty. A first column with no name,
// or with the one that pandas and R give it on reading, is their row index.
func namedHeading(names []string) heading {
	h := heading{names: names, named: true, label: none, id: none}
	for j, name := range names {
		if name == "" && j == 0 && len(names) > 1 || name == "Unnamed: 0" || name == "...1" || strings.HasPrefix(name, "__index_level_") {
			h.index = append(h.index, j)
		}
		if name == "" {
			for names[j] = madeUpName(j); slices.Contains(names[:j], names[j]) || slices.Contains(names[j+1:], names[j]); {
				names[j] += "_"
			}
		}
	}
	return h
}

func (h heading) namesOf(columns []int) []string {
	var names []string
	for _, j := range columns {
		names = append(names, h.names[j])
	}
	return names
}
