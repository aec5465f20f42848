package describe

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/internal/digits"
)

// Sentence says what share of the rows the group has, and what sets it apart, such as
// "22% of rows: high MntWines (2.1 times the average), no Kidhome".
func (c Comparison) Sentence(share float64) string {
	const mostPhrases = 4
	var phrases []string
	for _, contrast := range c.Distinctive() {
		phrases = append(phrases, c.phrase(contrast))
	}
	if phrases == nil {
		phrases = []string{"no column clearly sets them apart"}
	}
	return Percent(share) + " of rows: " + strings.Join(phrases[:min(len(phrases), mostPhrases)], ", ")
}

func (c Comparison) phrase(contrast Contrast) string {
	column := c.Columns[contrast.Column]
	own, all := c.Group.Columns[contrast.Column], c.Overall.Columns[contrast.Column]
	shares := fmt.Sprintf("in %s (%s overall)", Percent(contrast.Value), Percent(contrast.Overall))
	way := "high "
	if contrast.Effect < 0 {
		way = "low "
	}
	// A ratio means something only where 0 is none, and says little near 1.
	ratio := contrast.Value / contrast.Overall
	isAmount := all.Least >= 0
	switch {
	case contrast.Category >= 0:
		return column.Name + " is " + column.Categories[contrast.Category] + " " + shares
	case isAmount && own.Zeros == 1:
		return "no " + column.Name
	case all.Zeros+all.Ones > 1-1e-12:
		return column.Name + " " + shares
	case isAmount && own.Zeros >= 0.9 && contrast.Effect < 0:
		return "almost no " + column.Name
	case isAmount && (ratio >= 1.5 || ratio <= 1/1.5):
		return way + column.Name + " (" + digits.Text(ratio, 2) + " times the average)"
	}
	shown := digits.ToTellApart(contrast.Value, contrast.Overall)
	return way + column.Name + " (" + digits.Text(contrast.Value, shown) + " against " + digits.Text(contrast.Overall, shown) + " overall)"
}

// Percent has a decimal only near 0 and 100, and is those only if it is exactly so.
func Percent(share float64) string {
	switch nearest := min(share, 1-share); {
	case nearest <= 1e-12 || nearest >= 0.01:
		return strconv.FormatFloat(math.Abs(100*share), 'f', 0, 64) + "%"
	case share < 0.001:
		return "under 0.1%"
	case share > 0.999:
		return "over 99.9%"
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}
