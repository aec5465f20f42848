package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// rolesOf gives the first file's columns their roles from the options, and a
// later file's the same roles: by name, or by position if it has no header.
func (in *input) rolesOf(h heading, top *firstRows) (*roles, error) {
	p := in.pass
	if p.roles == nil {
		var err error
		p.firstFile = in.name
		p.roles, err = in.assignRoles(h, top)
		return p.roles, err
	}
	first := p.roles
	if len(h.names) == len(first.names) && (!h.named || slices.Equal(h.names, first.names)) {
		return first, nil
	}
	if !h.named || !first.named {
		return nil, in.errorf(0, "the columns cannot be matched with the %d of %s: give every file a header, or none a header and all one width", len(first.names), p.firstFile)
	}
	return in.followFirst(h)
}

func (in *input) followFirst(h heading) (*roles, error) {
	p, first := in.pass, in.pass.roles
	index, counts := spelling.NewIndex(h.names), map[string]int{}
	for _, name := range h.names {
		counts[name]++
	}
	var unmatched []string
	find := func(columns ...int) (found []int) {
		for _, j := range columns {
			at := none
			if j != none {
				var ok bool
				at, ok = index.Find(first.names[j])
				if ok && counts[h.names[at]] == 1 {
					// Spelt as in the first file, so that every part has the same names.
					h.names[at], counts[first.names[j]] = first.names[j], 1
				} else {
					unmatched = append(unmatched, first.names[j])
				}
			}
			found = append(found, at)
		}
		return found
	}
	used := slices.DeleteFunc(slices.Clone(first.features), func(j int) bool {
		_, present := index.Find(first.names[j])
		return !present && p.leftOut[first.names[j]] != nil
	})
	r := &roles{heading: h, chosen: first.chosen, features: find(used...), anchors: find(first.anchors...), keep: find(first.keep...), categorical: columnSet{}}
	r.label, r.id = find(first.label)[0], none
	if first.id != none {
		// Only an id that was asked for must be in every file.
		at, present := index.Find(first.names[first.id])
		if in.options.ID != "" || present && counts[h.names[at]] == 1 && !slices.Contains(r.features, at) {
			r.id = find(first.id)[0]
		}
	}
	for k, j := range used {
		r.categorical[r.features[k]] = first.categorical[j]
	}
	if unmatched != nil {
		return nil, in.errorf(0, "there is no one column called %s, as there is in %s: give every file the columns in use", quote.List(unmatched...), p.firstFile)
	}
	return r, nil
}
