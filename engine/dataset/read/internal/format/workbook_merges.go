package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

// merge is a merged cell. Its rows and columns count from 0, and include the last.
type merge struct {
	ref                      string
	top, left, bottom, right int
}

// parseMerge reads a range such as A2:A5.
func parseMerge(ref string) (merge, error) {
	from, to, isRange := strings.Cut(ref, ":")
	if !isRange {
		to = from
	}
	x1, y1, fromErr := excelize.CellNameToCoordinates(from)
	x2, y2, toErr := excelize.CellNameToCoordinates(to)
	if fromErr != nil || toErr != nil {
		return merge{}, fmt.Errorf("the merged cells %.40q are no range", ref)
	}
	return merge{ref: ref, top: min(y1, y2) - 1, left: min(x1, x2) - 1, bottom: max(y1, y2) - 1, right: max(x1, x2) - 1}, nil
}

// unmerged returns the rows as they would be with no merged cells. Each keeps its line.
func (s *sheet) unmerged(in *Input) ([][]string, error) {
	s.merges = slices.DeleteFunc(s.merges, func(m merge) bool { return !isFilledCell(s.cell(m.top, m.left)) })
	if len(s.merges) == 0 {
		return s.rows, nil
	}
	if s.mergedCells() > input.MaxSheetCells {
		return nil, in.Unreadable(errors.New("its merged cells overlap"))
	}
	header, err := s.joinHeader(in)
	if err != nil {
		return nil, err
	}
	example := ""
	for _, m := range s.merges {
		if (m.top < header.First || m.top >= header.End) && s.fillDown(m) && example == "" {
			example = m.ref
		}
	}
	if example != "" {
		in.Noticef("a cell of %s that is merged down several rows, such as %s, counts for each of them", in.Name, example)
	}
	return s.rows, nil
}

// mergedCells counts those within the rows and columns that are in use.
func (s *sheet) mergedCells() (count int) {
	width := 0
	for _, row := range s.rows {
		width = max(width, len(row))
	}
	for _, m := range s.merges {
		count += (min(m.bottom+1, len(s.rows)) - m.top) * (min(m.right+1, width) - m.left)
	}
	return count
}

// fillDown leaves a row that has nothing of its own empty, so that a tall title or footnote stays one line.
func (s *sheet) fillDown(m merge) (filled bool) {
	for i := m.top + 1; i <= m.bottom && i < len(s.rows); i++ {
		if s.cell(i, m.left) != "" || len(s.rows[i]) == 0 {
			continue
		}
		lacking := max(0, m.left+1-len(s.rows[i]))
		s.rows[i] = append(s.rows[i], make([]string, lacking)...)
		s.rows[i][m.left] = s.rows[m.top][m.left]
		filled = true
	}
	return filled
}

// cell is empty outside the rows.
func (s *sheet) cell(i, j int) string {
	if i < len(s.rows) && j < len(s.rows[i]) {
		return s.rows[i][j]
	}
	return ""
}

func isFilledCell(cell string) bool { return strings.TrimSpace(cell) != "" }

func countFilled(cells []string) (count int) {
	for _, cell := range cells {
		if isFilledCell(cell) {
			count++
		}
	}
	return count
}
