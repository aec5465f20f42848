package cloud

// ranked is a point with the number that it is ordered by.
type ranked struct {
	key   float64
	point int32
}

func (a ranked) before(b ranked) bool { return a.key < b.key || a.key == b.key && a.point < b.point }

// partition puts the item of rank k in its sorted position, with the lesser ones before
// it and the greater after (Hoare's Find).
func partition(items []ranked, k int) {
	for first, last := 0, len(items)-1; first < last; {
		pivot := items[k]
		i := first
		j := last
		for i <= j {
			for items[i].before(pivot) {
				i++
			}
			for pivot.before(items[j]) {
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
	} else if !item.before(items[most-1]) {
		return items
	}
	at := len(items) - 1
	for ; at > 0 && item.before(items[at-1]); at-- {
		items[at] = items[at-1]
	}
	items[at] = item
	return items
}
