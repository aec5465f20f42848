package main

import (
	"fmt"
	"math"
	"strings"
)

// report is a Markdown table, with the means under it.
func report(results []result) string {
	var text strings.Builder
	text.WriteString("| Table | Accuracy, ours / boosted | Log loss | R² | Rows in an answer | Seconds | Ratio |\n| --- | --- | --- | --- | --- | --- | --- |\n")
	for _, r := range results {
		text.WriteString(line(r.name, []result{r}))
	}
	text.WriteString(line("**Mean; total of seconds**", results))
	var classified, lower int
	logRatios := 0.0
	for _, r := range results {
		logRatios += math.Log(r.boosted.seconds / r.ours.seconds)
		if !r.regresses {
			classified++
		}
		if r.ours.logLoss < r.boosted.logLoss {
			lower++
		}
	}
	fmt.Fprintf(&text, "\nOur log loss is the lower on %d of %d tables. The geometric mean of the ratios is %.2fx.\n", lower, classified, math.Exp(logRatios/float64(len(results))))
	return text.String()
}

// line gives the means of some results' scores, and the totals of their times.
func line(name string, results []result) string {
	means := func(regresses bool, score func(figures) float64) string {
		var ours, boosted, count float64
		for _, r := range results {
			if r.regresses == regresses {
				ours += score(r.ours)
				boosted += score(r.boosted)
				count++
			}
		}
		if count == 0 {
			return ""
		}
		return fmt.Sprintf("%.4f / %.4f", ours/count, boosted/count)
	}
	var vertices, ours, boosted float64
	for _, r := range results {
		vertices += r.vertices / float64(len(results))
		ours += r.ours.seconds
		boosted += r.boosted.seconds
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %.1f | %.3f / %.3f | %.2fx |\n", name,
		means(false, func(f figures) float64 { return f.accuracy }),
		means(false, func(f figures) float64 { return f.logLoss }),
		means(true, func(f figures) float64 { return f.r2 }),
		vertices, ours, boosted, boosted/ours)
}
