package nearest

import "github.com/topolearn/topolearn/engine/backend"

// ranked is a point with the number that it is ordered by: its power in a
// search, and its value on an axis while a tree is built.
type ranked = backend.Neighbour

func before(a, b ranked) bool { return a.Power < b.Power || a.Power == b.Power && a.Point < b.Point }

// partition puts the item of rank k in its sorted position, with the lesser ones before
// it and the greater after (Hoare's Find).
func partition(items []ranked, k int) {
	for first, last := 0, len(items)-1; first < last; {
		pivot := items[k]
		i := first
		j := last
		for i <= j {
			for before(items[i], pivot) {
				i++
			}
			for before(pivot, items[j]) {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			first = i
		}
		if k < i {
			last = j
		}
	}
}

// insert adds an item to a sorted list, and drops the last if that makes more than most.
func insert(items []ranked, item ranked, most int) []ranked {
	if len(items) < most {
		items = append(items, item)
	} else if !before(item, items[most-1]) {
		return items
	}
	at := len(items) - 1
	for ; at > 0 && before(item, items[at-1]); at-- {
		items[at] = items[at-1]
	}
	items[at] = item
	return items
}
