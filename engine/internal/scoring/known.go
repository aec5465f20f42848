package scoring

import (
	"fmt"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// Mismatch says what is wrong if there are labels and a model with these classes
// knows none of them, so that every row would count as wrong. It is otherwise empty.
func (t Tally) Mismatch(classes []string) string {
	known := slices.ContainsFunc(classes, func(class string) bool { return t[class] != nil })
	if known || len(t) == 0 {
		return ""
	}
	return fmt.Sprintf("the model knows none of these labels: the rows have %s, and it was trained on %s: spell them alike, or name the right column with "+option.Label,
		quote.List(spelling.Sorted(maps.Keys(t))...), quote.List(classes...))
}
