// Package selector finds the columns that a user means by a name, a position,
// a range or a pattern.
package selector

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// Names are the names of a table's columns, in order.
type Names []string

// One finds a column by its exact name, else its name in another letter case,
// else its position from 1, or "last". "name:3" and "pos:3" say which is meant.
func (n Names) One(selector string) (int, error) {
	name, position := selector, strings.TrimSpace(selector)
	if n.Called(selector) == nil {
		if rest, ok := strings.CutPrefix(selector, "name:"); ok {
			name, position = rest, ""
		}
		position = strings.TrimPrefix(position, "pos:")
	}
	named := n.Called(name)
	at, err := strconv.Atoi(position)
	isPosition := err == nil && at >= 1 && at <= len(n)
	switch {
	case len(named) > 1:
		return 0, fmt.Errorf("columns %d and %d are both called %q: rename one, or give its position", named[0]+1, named[1]+1, name)
	case named != nil && isPosition && named[0] != at-1:
		return 0, fmt.Errorf("%s is the name of column %d and the position of another: write name:%[1]s or pos:%[1]s", position, named[0]+1)
	case named != nil:
		return named[0], nil
	case isPosition:
		return at - 1, nil
	case position == "last":
		return len(n) - 1, nil
	}
	return 0, fmt.Errorf("there is no column %q: give a position from 1 to %d, or one of %s", name, len(n), quote.List(n...))
}

// List finds the columns of selectors that may also be ranges ("5..34") and
// patterns ("CD*"). Each column comes once, where it is first selected.
func (n Names) List(selectors []string) ([]int, error) {
	var columns []int
	seen := make([]bool, len(n))
	for _, selector := range selectors {
		found, err := n.several(selector)
		if err != nil {
			return nil, err
		}
		for _, j := range found {
			if !seen[j] {
				columns, seen[j] = append(columns, j), true
			}
		}
	}
	return columns, nil
}

func (n Names) several(selector string) ([]int, error) {
	j, err := n.One(selector)
	if err == nil || n.Called(selector) != nil {
		return []int{j}, err
	}
	if from, to, ok := strings.Cut(selector, ".."); ok {
		return n.between(from, to)
	}
	if columns := n.matching(selector); columns != nil {
		return columns, nil
	}
	return nil, err
}

func (n Names) between(from, to string) ([]int, error) {
	first, err := n.One(from)
	if err != nil {
		return nil, err
	}
	last, err := n.One(to)
	if err != nil {
		return nil, err
	}
	if last < first {
		return nil, fmt.Errorf("the range %s..%s runs backwards: write %[2]s..%[1]s", from, to)
	}
	var columns []int
	for j := first; j <= last; j++ {
		columns = append(columns, j)
	}
	return columns, nil
}

func (n Names) where(matches func(name string) bool) (columns []int) {
	for j, name := range n {
		if matches(name) {
			columns = append(columns, j)
		}
	}
	return columns
}

// Called finds the columns of a name, or else of that name in another case.
func (n Names) Called(wanted string) []int {
	if exact := n.where(func(name string) bool { return name == wanted }); exact != nil {
		return exact
	}
	key := spelling.Key(wanted)
	return n.where(func(name string) bool { return spelling.Key(name) == key })
}

// matching finds the columns that fit a pattern, or else fit it in another case.
func (n Names) matching(pattern string) []int {
	// Only * and ? are special: names hold brackets and slashes.
	literal := strings.NewReplacer("/", "\x00", "[", "\x01", `\`, "\x02").Replace
	fits := func(pattern, name string) bool {
		ok, _ := path.Match(literal(pattern), literal(name))
		return ok
	}
	if exact := n.where(func(name string) bool { return fits(pattern, name) }); exact != nil {
		return exact
	}
	return n.where(func(name string) bool { return fits(strings.ToLower(pattern), strings.ToLower(name)) })
}
