package prepare

import (
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
)

// resolve finds the input columns that selectors mean, and replaces the
// selectors with their names. Positions count the columns of the source file, as
// they do in every other option, and a range or pattern may take in unused ones.
func (p *Pipeline) resolve(flag string, selectors *[]string) ([]int, error) {
	inputs := p.schema.Names()
	source := selector.Names(p.schema.SourceColumns)
	if source == nil {
		source = inputs
	}
	places := make(map[string]int, len(inputs))
	for j, name := range slices.Backward(inputs) {
		places[name] = j
	}
	taken := make([]bool, len(inputs))
	var columns []int
	var names []string
	for _, wanted := range *selectors {
		found, err := source.List([]string{wanted})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		used := false
		for _, at := range found {
			j, isInput := places[source[at]]
			used = used || isInput
			if isInput && !taken[j] {
				taken[j] = true
				columns, names = append(columns, j), append(names, inputs[j])
			}
		}
		if !used {
			return nil, fmt.Errorf("%s: %q is not trained on: give one of %s", flag, wanted, quote.List(inputs...))
		}
	}
	if columns == nil {
		return nil, fmt.Errorf("%s: no column is given: name at least one", flag)
	}
	*selectors = names
	return columns, nil
}
