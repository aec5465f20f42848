package main

import (
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

// nextGroup says why a row is in its segment, or its unit of k-means, and not the next.
type nextGroup struct {
	Segment  string       `json:"segment,omitempty"`
	Unit     int          `json:"unit"`
	Distance float64      `json:"distance"`
	Columns  []columnLead `json:"columns"`
}

type columnLead struct {
	Name      string  `json:"name"`
	Value     any     `json:"value"`
	Prototype any     `json:"prototype"`
	Next      any     `json:"next"`
	Effect    float64 `json:"effect"`
}

func newNextGroup(r *stm.Rival) *nextGroup {
	if r == nil {
		return nil
	}
	next := &nextGroup{Segment: r.Segment, Unit: r.Unit, Distance: r.Distance}
	for _, c := range r.Columns {
		next.Columns = append(next.Columns, columnLead{c.Column.Name, jsonValue(c.Column, c.Value), jsonValue(c.Column, c.Prototype), jsonValue(c.Column, c.Rival), c.Effect})
	}
	return next
}

// describeNext lists the few columns that speak most for the row's own group, and for the next.
func (e mapExplanation) describeNext(p *page) {
	const mostFor, mostAgainst, leastEffect = 5, 2, 0.01
	own, next := "segment "+e.Segment, "segment "+e.Next.Segment
	if e.Segment == "" {
		own, next = fmt.Sprintf("unit %d", e.Unit), fmt.Sprintf("unit %d", e.Next.Unit)
	}
	p.linef("It is in %s and not %s, whose nearest prototype is %s away, because of these columns:", own, next, rounded(e.Next.Distance))
	p.line()
	p.line("column", "value", "prototype in "+own, "in "+next, "speaks for "+own)
	for at, c := range e.Next.Columns {
		if at < mostFor && c.Effect >= leastEffect || at >= len(e.Next.Columns)-mostAgainst && c.Effect <= -leastEffect {
			values := toldApart(orMissing(c.Value), c.Prototype, c.Next)
			p.line(c.Name, values[0], values[1], values[2], percent(c.Effect))
		}
	}
	p.line()
}
