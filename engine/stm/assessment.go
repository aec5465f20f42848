package stm

import (
	"cmp"
	"fmt"
	"slices"
)

// Candidate says how good some number of groups is.
type Candidate struct {
	Count int `json:"k"`
	// Silhouette, from -1 to 1, says how much nearer rows are to their own group than to the
	// next. It is nil for one group.
	Silhouette *float64 `json:"silhouette,omitempty"`
	// Stability is the mean adjusted Rand index between refits, each on a random four fifths
	// of the rows: 1 if they all agree. It is nil if there were no refits.
	Stability *float64 `json:"stability,omitempty"`
	// Clear says that the rows thin out between all neighbouring groups, and that the groups are not unstable.
	Clear bool `json:"clear_groups"`

	// parted is 0 unless the rows thin out so. It then counts the groups that are more than a few strays.
	parted int
}

// Assessment says how far a model's segments, or the units of k-means, can be trusted.
type Assessment struct {
	Candidate
	// Candidates holds each number of groups that was tried, if one was chosen.
	Candidates []Candidate `json:"candidates,omitempty"`
	// FromPrototypes says that there were no rows, so silhouettes are estimates, and no groups could be found Clear.
	FromPrototypes bool `json:"from_prototypes,omitempty"`
}

// leastStability is the agreement between refits from which groups count as stable.
const leastStability = 0.8

func (c Candidate) isUnstable() bool { return c.Stability != nil && *c.Stability < leastStability }

// choose takes the most groups that are clear or, if none are, the best silhouette
// among the stable ones or, if none is, among all.
func choose(candidates []Candidate) Assessment {
	rank := func(c Candidate) []float64 {
		if c.Clear {
			// Further groups of strays are no gain.
			return []float64{float64(c.parted), -float64(c.Count)}
		}
		return []float64{0, oneIf(!c.isUnstable()), *cmp.Or(c.Silhouette, new(-1.0))}
	}
	return Assessment{Candidate: slices.MaxFunc(candidates, func(a, b Candidate) int { return slices.Compare(rank(a), rank(b)) }), Candidates: candidates}
}

// Verdict says in plain words what the figures mean.
func (a Assessment) Verdict() string {
	found := fmt.Sprintf("These %d groups are not clearly parted: some run into each other.", a.Count)
	switch {
	case a.Count == 1:
		return "All the rows are in one group."
	case a.FromPrototypes:
		return fmt.Sprintf("These %d groups have the best silhouette, as estimated from the prototypes. Only the rows can show whether they are clear and stable.", a.Count)
	case a.Clear && a.parted < a.Count:
		found = fmt.Sprintf("The rows fall into %d clear groups, and %d of a few stray rows.", a.parted, a.Count-a.parted)
	case a.Clear:
		found = fmt.Sprintf("The rows fall into %d clear groups.", a.Count)
	case a.Candidates != nil:
		found = fmt.Sprintf("The rows have no clear groups, so these %d are only a way to cut them up.", a.Count)
	case a.parted > 0:
		found = fmt.Sprintf("The rows thin out between these %d groups.", a.Count)
	}
	switch {
	case a.Stability == nil:
		return found
	case a.isUnstable():
		return found + " They are unstable: refits on resampled rows give other groups."
	}
	return found + " They are stable: refits on resampled rows give much the same groups."
}
