package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// followFirstFile gives a later file's columns the roles that the first file's
// have: by name, or by position if it has no header.
func followFirstFile(in *input.File, p *pass, h sniff.Heading) (*roles, error) {
	first := p.roles
	if len(h.Names) == len(first.Names) && (!h.Named || slices.Equal(h.Names, first.Names)) {
		return first, nil
	}
	if !h.Named || !first.Named {
		return nil, in.Errorf(0, "the columns cannot be matched with the %d of %s: give every file a header, or none a header and all one width", len(first.Names), p.firstFile)
	}
	index, counts := spelling.NewIndex(h.Names), map[string]int{}
	for _, name := range h.Names {
		counts[name]++
	}
	var unmatched []string
	find := func(columns ...int) (found []int) {
		for _, j := range columns {
			at := sniff.None
			if j != sniff.None {
				var ok bool
				at, ok = index.Find(first.Names[j])
				if ok && counts[h.Names[at]] == 1 {
					// Spelt as in the first file, so that every part has the same names.
					h.Names[at], counts[first.Names[j]] = first.Names[j], 1
				} else {
					unmatched = append(unmatched, first.Names[j])
				}
			}
			found = append(found, at)
		}
		return found
	}
	used := slices.DeleteFunc(slices.Clone(first.features), func(j int) bool {
		_, present := index.Find(first.Names[j])
		// A column that is being surveyed may yet be left out.
		return !present && (p.leftOut[first.Names[j]] != nil || len(p.surveying) > 0 && first.found[j])
	})
	r := &roles{Heading: h, chosen: first.chosen, features: find(used...), anchors: find(first.anchors...), keep: find(first.keep...), categorical: columnSet{}, found: columnSet{}}
	r.Label, r.ID = find(first.Label)[0], sniff.None
	r.rowNumbers = rowNumbers{target: sniff.None, weight: find(first.weight)[0], group: find(first.group)[0], targetApart: first.targetApart}
	if first.target != sniff.None {
		// A target that only the model named need not be in every file.
		name := first.Names[first.target]
		if _, present := index.Find(name); present || p.options.Target != "" {
			r.target = find(first.target)[0]
		} else {
			r.targetApart = name
		}
	}
	if first.ID != sniff.None {
		// Only an id that was asked for must be in every file.
		at, present := index.Find(first.Names[first.ID])
		if p.options.ID != "" || present && counts[h.Names[at]] == 1 && !slices.Contains(r.features, at) {
			r.ID = find(first.ID)[0]
		}
	}
	for k, j := range used {
		r.categorical[r.features[k]] = first.categorical[j]
		r.found[r.features[k]] = first.found[j]
	}
	if unmatched != nil {
		return nil, in.Errorf(0, "there is no one column called %s, as there is in %s: give every file the columns in use", quote.List(unmatched...), p.firstFile)
	}
	return r, nil
}
