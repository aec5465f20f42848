package smnn

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
)

// origins says which file each vertex came from. It is nil unless there were several.
type origins struct {
	Names []string `json:"names"`
	// Of holds each vertex's index in Names.
	Of []int `json:"of"`
}

// newOrigins takes the row of each vertex.
func newOrigins(data *dataset.Dataset, rows []int) *origins {
	seen := map[string]bool{}
	var paths []string
	for i := range data.Len() {
		if path := data.File(i); !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	if len(paths) < 2 {
		return nil
	}
	slices.Sort(paths)
	o := &origins{Names: shortNames(paths)}
	for _, i := range rows {
		at, _ := slices.BinarySearch(paths, data.File(i))
		o.Of = append(o.Of, at)
	}
	return o
}

// shortNames keeps as few of each path's last parts as tell it from the others,
// so that a model does not give away where its files lay.
func shortNames(paths []string) []string {
	names := make([]string, len(paths))
	for depth, left := 1, upTo(len(paths)); len(left) > 0; depth++ {
		sharers := map[string]int{}
		grew := false
		for _, k := range left {
			parts := strings.Split(strings.TrimLeft(filepath.ToSlash(paths[k]), "/"), "/")
			names[k] = strings.Join(parts[max(0, len(parts)-depth):], "/")
			sharers[names[k]]++
			grew = grew || len(parts) >= depth
		}
		left = slices.DeleteFunc(left, func(k int) bool { return sharers[names[k]] == 1 || !grew })
	}
	return names
}

func (o *origins) file(vertex int) string {
	if o == nil {
		return ""
	}
	return o.Names[o.Of[vertex]]
}

func (o *origins) fits(vertices int) bool {
	return o == nil || len(o.Of) == vertices && !slices.ContainsFunc(o.Of, func(at int) bool { return at < 0 || at >= len(o.Names) })
}
