package selector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/selector"
)

func TestSelectors(t *testing.T) {
	names := selector.Names{"CD4", "cd4", "CD8 [a/b]", "1", "5", "a..b", "twin", "twin", "end"}
	for wanted, want := range map[string]string{
		"cd4": "[1]", "END": "[8]", "3": "[2]", "last": "[8]", "5": "[4]", "name:1": "[3]", "pos:1": "[0]", "a..b": "[5]",
		"2..4": "[1 2 3]", "8..last": "[7 8]", "CD4..cd4": "[0 1]", "CD*": "[0 2]", "E?D": "[8]", "*[a/b]": "[2]", "end,8..9": "[8 7]",
		"1":    "write name:1 or pos:1",
		"Cd4":  "columns 1 and 2 are both called",
		"twin": "columns 7 and 8 are both called",
		"4..2": "runs backwards",
		"10":   "give a position from 1 to 9",
		"z*":   `there is no column "z*"`,
	} {
		columns, err := names.List(strings.Split(wanted, ","))
		if got := fmt.Sprint(columns, err); !strings.Contains(got, want) || (err == nil) != (want[0] == '[') {
			t.Errorf("%s: got %s, want %s", wanted, got, want)
		}
	}
}
