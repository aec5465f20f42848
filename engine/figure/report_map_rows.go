package figure

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/topolearn/topolearn/engine/dataset"
)

// sampleRows puts as many rows in the page as fit, about the same number from each unit,
// and lists the rest in the roster. The words tell the reader which rows those are.
func (page *mapPage) sampleRows(s *survey) (words string, err error) {
	const mostBytes = 2 << 20
	if s.data == nil {
		return "Give the report some data to see each unit's rows.", nil
	}
	page.HasRows = true
	page.showTexts(s.data)
	members := make([][]int, len(s.units))
	for i, p := range s.predictions {
		if !p.Skipped {
			members[p.Unit] = append(members[p.Unit], i)
		}
	}
	rowsAt := func(allowance int) (rows int) {
		for _, won := range members {
			rows += min(len(won), allowance)
		}
		return rows
	}
	room := min(rowsWon(s.units), mostBytes/page.rowSize(s.data))
	allowance := sort.Search(room, func(allowance int) bool { return rowsAt(allowance) >= room })
	excess := rowsAt(allowance) - room
	var held []int
	for unit, won := range members {
		slices.SortStableFunc(won, func(a, b int) int { return cmp.Compare(s.predictions[a].Distance, s.predictions[b].Distance) })
		take := min(len(won), allowance)
		if take == allowance && excess > 0 {
			take--
			excess--
		}
		for k := range take {
			i := won[k*(len(won)-1)/max(1, take-1)]
			held = append(held, i)
			page.Rows[unit] = append(page.Rows[unit], page.dataRow(s.data, i))
		}
	}
	if len(held) == rowsWon(s.units) {
		return "The page holds all " + s.rowsName() + ". A unit lists its own from the nearest to the farthest.", nil
	}
	rest := unheld(s.data.Len(), held, func(i int) bool { return s.predictions[i].Skipped })
	page.Roster, words, err = page.newRoster(encodedSize(page), s.data, rest, func(i int) []float64 { return []float64{float64(s.predictions[i].Unit)} })
	return fmt.Sprintf("The page holds a sample of %s of the %s: up to %s for a unit, evenly spaced from its nearest row to its farthest.%s Counts and scores use every row.",
		count(len(held)), s.rowsName(), count(allowance), words), err
}

// rowSize is about the bytes that a row adds to the page.
func (page *mapPage) rowSize(data *dataset.Dataset) int {
	rows := sampled(data.Len(), 50)
	total := 0
	for _, i := range rows {
		total += encodedSize(page.dataRow(data, i))
	}
	return total / len(rows)
}
