// Package quote puts users' text into messages.
package quote

import (
	"fmt"
	"strings"
)

// List quotes the first few of some texts, each cut to a readable length.
func List(texts ...string) string {
	const most = 20
	var parts []string
	for _, text := range texts[:min(len(texts), most)] {
		parts = append(parts, fmt.Sprintf("%.60q", text))
	}
	list := strings.Join(parts, ", ")
	if len(texts) > most {
		list += fmt.Sprintf(" and %d more", len(texts)-most)
	}
	return list
}
