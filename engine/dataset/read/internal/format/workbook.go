package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

const datePattern = "yyyy-mm-dd"

// workbook is an open .xlsx file.
type workbook struct {
	in      *Input
	book    *excelize.File
	archive *zip.Reader
}

// readWorkbook spells a sheet out as text, a line for each of its rows, so that
// its title and header are found as any table's are.
func readWorkbook(in *Input, whole io.Reader, archive *zip.Reader, to Sink) error {
	rows, err := readSheet(in, whole, archive)
	if err != nil {
		return err
	}
	text, err := spellOut(rows)
	if err != nil {
		return err
	}
	table := *in
	table.File = &input.File{Reader: bufio.NewReader(text), Name: in.Name, Length: int64(text.Len()), Notices: in.Notices}
	table.Separator = "tab"
	table.Encoding = ""
	return readText(&table, to)
}

func readSheet(in *Input, whole io.Reader, archive *zip.Reader) (_ [][]string, err error) {
	defer in.Survive(&err)
	options := excelize.Options{UnzipSizeLimit: input.MaxWorkbookBytes, ShortDatePattern: datePattern}
	// excelize unpacks a large sheet into a file. Where no folder can be made, it can make no file either.
	if folder, remove, err := fileout.Scratch(); err == nil {
		defer remove()
		options.TmpDir = folder
	}
	book, err := excelize.OpenReader(whole, options)
	if err != nil {
		return nil, in.Unreadable(err)
	}
	defer func() { _ = book.Close() }()
	// excelize does not look at the checksums.
	for _, member := range archive.File {
		if err := checkSum(member); err != nil {
			return nil, in.Unreadable(err)
		}
	}
	showNumbersPlainly(book)
	w := &workbook{in: in, book: book, archive: archive}
	sheet, rows, err := w.chooseSheet()
	if sheets := book.GetSheetList(); err == nil && len(sheets) > 1 && in.Sheet == "" {
		in.Noticef("read sheet %s of %s; "+option.Sheet+" chooses another", quote.List(sheet), quote.List(sheets...))
	}
	return rows, err
}

// chooseSheet reads the sheet that was asked for, or else the first that shows anything.
func (w *workbook) chooseSheet() (sheet string, rows [][]string, err error) {
	in, book := w.in, w.book
	wanted := in.Sheet
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); wanted == "" && !visible || wanted != "" && !strings.EqualFold(sheet, wanted) {
			continue
		}
		if rows, err = w.checkedCells(sheet); err != nil {
			return "", nil, err
		}
		if len(rows) > 0 || wanted != "" {
			return sheet, rows, nil
		}
	}
	if wanted == "" {
		return "", nil, in.NoRows()
	}
	return "", nil, in.Errorf(0, option.Sheet+": there is no sheet %s: give one of %s", quote.List(wanted), quote.List(book.GetSheetList()...))
}

// checkedCells checks the sheet's XML while it reads the cells, so that the check adds no wait.
func (w *workbook) checkedCells(sheet string) ([][]string, error) {
	members, err := w.membersOf(sheet)
	if err != nil {
		return nil, w.in.Unreadable(err)
	}
	malformed := make(chan error, 1)
	go func() { malformed <- w.checkXML(members) }()
	rows, err := w.sheetCells(sheet)
	if fault := <-malformed; fault != nil {
		return nil, w.in.Unreadable(fault)
	}
	return rows, err
}

// sheetCells takes numbers as they are stored, since they are shown rounded,
// and dates and truth values as they are shown, since they are stored as numbers.
func (w *workbook) sheetCells(sheet string) ([][]string, error) {
	rows, err := w.sheetRows(sheet, excelize.Options{ShortDatePattern: datePattern})
	if err != nil {
		return nil, err
	}
	stored, err := w.sheetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	mark := "."
	if w.in.Decimal == "comma" {
		// That is the mark of numbers typed as text, and the stored ones must agree.
		mark = ","
	}
	for i := range min(len(rows), len(stored)) {
		for j := range min(len(rows[i]), len(stored[i])) {
			if _, err := strconv.ParseFloat(rows[i][j], 64); err == nil {
				rows[i][j] = strings.Replace(stored[i][j], ".", mark, 1)
			}
		}
	}
	return rows, nil
}

// sheetRows is excelize's GetRows, but stops as soon as the sheet passes the limit.
func (w *workbook) sheetRows(sheet string, options excelize.Options) (rows [][]string, err error) {
	in := w.in
	cursor, err := w.book.Rows(sheet)
	if err != nil {
		return nil, in.Unreadable(err)
	}
	defer func() { _ = cursor.Close() }()
	for line, width := 1, 0; cursor.Next(); line++ {
		cells, err := cursor.Columns(options)
		if err != nil {
			return nil, in.Unreadable(err)
		}
		width = max(width, len(cells))
		if line > excelize.TotalRows || len(cells) > 0 && line*width > input.MaxSheetCells {
			return nil, in.Errorf(line, "the sheet spans more than the limit of %d cells: delete any stray cell far from the table, or save it as CSV", input.MaxSheetCells)
		}
		if len(cells) > 0 {
			rows = append(append(rows, make([][]string, line-1-len(rows))...), cells)
		}
	}
	if err := cursor.Error(); err != nil {
		return nil, in.Unreadable(err)
	}
	return rows, nil
}

// formatLiterals are the parts of a number format that stand for themselves.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// showNumbersPlainly takes currency signs, percentages and the like off the
// styles, and leaves those of dates and times.
func showNumbersPlainly(book *excelize.File) {
	for index := 0; ; index++ {
		style, err := book.GetStyle(index)
		if err != nil {
			return
		}
		// The numbers of the built-in formats are those of ECMA-376, 18.8.30.
		id := style.NumFmt
		date := id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
		if style.CustomNumFmt != nil {
			date = strings.ContainsAny(formatLiterals.ReplaceAllString(*style.CustomNumFmt, ""), "ymdhsYMDHS")
		}
		if !date {
			book.Styles.CellXfs.Xf[index].NumFmtID = nil
		}
	}
}

func spellOut(rows [][]string) (*bytes.Buffer, error) {
	width := 0
	for _, cells := range rows {
		width = max(width, len(cells))
	}
	var text bytes.Buffer
	oneLine := strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")
	w := csv.NewWriter(&text)
	w.Comma = '\t'
	line := make([]string, width)
	for _, cells := range rows {
		clear(line)
		for j, cell := range cells {
			line[j] = oneLine.Replace(cell)
		}
		if err := w.Write(line); err != nil {
			return nil, err
		}
	}
	w.Flush()
	return &text, w.Error()
}
