package format

import (
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// mostHeaderRows keeps rows of data that have merged cells from being taken into the header.
const mostHeaderRows = 4

// joinHeader makes one row of a header whose upper rows have the names of groups,
// merged across their columns. It returns the header's rows, if there seems to be one.
func (s *sheet) joinHeader(in *Input) (Span, error) {
	top := s.tableTop(in.SkipLines)
	if in.Header == "no" || top == len(s.rows) || in.Header == "" && s.opensWithData(top) {
		return Span{}, nil
	}
	header := Span{top, top + 1}
	for header.End-top < mostHeaderRows {
		groups := s.groupsIn(header.End - 1)
		if groups == nil {
			break
		}
		if s.continuesHeader(header) || s.repeatsUnder(groups) {
			header.End++
			continue
		}
		// A model knows its columns' names, and so whether the next row is data.
		if header.End-top == 1 && in.Header == "" && in.Like == nil {
			return Span{}, in.Errorf(top+1, "%s is merged across several columns, so the next line may name them: if it does, give "+
				option.SkipLines+" %d "+option.Header+" yes, and if it is a row, give only "+option.Header+" yes", quote.List(s.cell(top, groups[0].left)), top+1)
		}
		break
	}
	if header.End-top == 1 {
		return header, nil
	}
	if s.namesTheIndex(header) {
		header.End++
	}
	names := s.joinedNames(header)
	clear(s.rows[top:header.End])
	s.rows[header.End-1] = names
	in.Noticef("took lines %d to %d of %s as one header", top+1, header.End, in.Name)
	return header, nil
}

// tableTop is the first row with several cells that cover over half of the table. A title has fewer.
func (s *sheet) tableTop(skipped int) int {
	widest, alsoCovered := 0, map[int]int{}
	for _, row := range s.rows {
		widest = max(widest, countFilled(row))
	}
	for _, m := range s.merges {
		alsoCovered[m.top] += m.right - m.left
	}
	for i := skipped; i < len(s.rows); i++ {
		filled := countFilled(s.rows[i])
		if filled > 1 && 2*(filled+alsoCovered[i]) > widest {
			return i
		}
	}
	return len(s.rows)
}

// opensWithData reports numbers in a row and the next. A year that is merged across its months does not count.
func (s *sheet) opensWithData(top int) bool {
	cells := slices.Clone(s.rows[top])
	for _, group := range s.groupsIn(top) {
		cells[group.left] = ""
	}
	return slices.ContainsFunc(cells, isNumberCell) && top+1 < len(s.rows) && s.hasNumbers(top+1)
}

// groupsIn finds the cells of a row that are merged across several filled cells of the next.
func (s *sheet) groupsIn(i int) (groups []merge) {
	if i+1 >= len(s.rows) {
		return nil
	}
	below := s.rows[i+1]
	for _, m := range s.merges {
		if m.top == i && m.bottom == i && m.left < len(below) && countFilled(below[m.left:min(m.right+1, len(below))]) > 1 {
			groups = append(groups, m)
		}
	}
	return groups
}

// continuesHeader reports whether the next row has names: a name is merged down
// into it, or it has no numbers although a later row has.
func (s *sheet) continuesHeader(header Span) bool {
	next := header.End
	if slices.ContainsFunc(s.merges, func(m merge) bool { return m.top >= header.First && m.top < next && m.bottom >= next }) {
		return true
	}
	return !s.hasNumbers(next) && slices.ContainsFunc(s.rows[next:], func(row []string) bool { return slices.ContainsFunc(row, isNumberCell) })
}

// repeatsUnder reports whether the next row has the same cells under each of
// several groups, as years are, and nothing else.
func (s *sheet) repeatsUnder(groups []merge) bool {
	row := s.rows[groups[0].top+1]
	under := func(group merge) []string { return row[group.left:min(group.right+1, len(row))] }
	first := under(groups[0])
	differs := func(group merge) bool { return !slices.Equal(under(group), first) }
	return len(groups) > 1 && first[0] != first[1] && !slices.ContainsFunc(groups, differs) && countFilled(row) == len(groups)*len(first)
}

func (s *sheet) hasNumbers(i int) bool { return slices.ContainsFunc(s.rows[i], isNumberCell) }

// namesTheIndex knows the row that pandas writes under such a header. It has only
// the names of the index, left of the groups, and no cell above it is merged down.
func (s *sheet) namesTheIndex(header Span) bool {
	if header.End == len(s.rows) || s.hasNumbers(header.End) {
		return false
	}
	row := s.rows[header.End]
	return countFilled(row) > 0 && !slices.ContainsFunc(s.merges, func(m merge) bool {
		return m.top >= header.First && m.top < header.End && (m.bottom > m.top || m.left < len(row))
	})
}

// joinedNames gives a column the lowest of its names, with those above it in
// front if it is a number or another column has it too.
func (s *sheet) joinedNames(header Span) []string {
	levels := s.namesAbove(header)
	counts := map[string]int{}
	for _, names := range levels {
		if names != nil {
			counts[spelling.Key(names[len(names)-1])]++
		}
	}
	joined := make([]string, len(levels))
	for j, names := range levels {
		if names == nil {
			continue
		}
		joined[j] = names[len(names)-1]
		if counts[spelling.Key(joined[j])] > 1 || isNumberCell(joined[j]) {
			joined[j] = strings.Join(names, " ")
		}
	}
	return joined
}

// namesAbove lists each column's names from the top down.
func (s *sheet) namesAbove(header Span) [][]string {
	width := 0
	for _, row := range s.rows[header.First:header.End] {
		width = max(width, len(row))
	}
	levels := make([][]string, width)
	for i := header.First; i < header.End; i++ {
		row := make([]string, width)
		copy(row, s.rows[i])
		for _, m := range s.merges {
			for j := m.left + 1; m.top == i && j <= min(m.right, width-1); j++ {
				row[j] = row[m.left]
			}
		}
		for j, name := range row {
			if isFilledCell(name) {
				levels[j] = append(levels[j], strings.TrimSpace(name))
			}
		}
	}
	return levels
}
