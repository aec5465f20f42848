package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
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
	// textsChecked says that the table of texts, which all the sheets share, is known to be sound.
	textsChecked bool
}

// sheet is the cells of a worksheet. A merged cell has its value only at its top left.
type sheet struct {
	name   string
	rows   [][]string
	merges []merge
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
	chosen, err := w.chooseSheet()
	if err != nil {
		return nil, err
	}
	if sheets := book.GetSheetList(); len(sheets) > 1 && in.Sheet == "" {
		in.Noticef("read sheet %s of %s; "+option.Sheet+" chooses another", quote.List(chosen.name), quote.List(sheets...))
	}
	return chosen.unmerged(in)
}

// chooseSheet reads the sheet that was asked for, or else the first that shows data.
func (w *workbook) chooseSheet() (*sheet, error) {
	names, wanted := w.book.GetSheetList(), w.in.Sheet
	if wanted == "" {
		return w.firstSheetOfData(slices.DeleteFunc(names, w.isHidden))
	}
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	if at < 0 {
		return nil, w.in.Errorf(0, option.Sheet+": there is no sheet %s: give one of %s", quote.List(wanted), quote.List(names...))
	}
	return w.checkedSheet(names[at])
}

func (w *workbook) isHidden(name string) bool {
	visible, _ := w.book.GetSheetVisible(name)
	return !visible
}

// checkedSheet checks the sheet's XML while it reads the cells, so that the check adds no wait.
func (w *workbook) checkedSheet(name string) (*sheet, error) {
	member, err := w.sheetMember(name)
	if err != nil {
		return nil, w.in.Unreadable(err)
	}
	s := &sheet{name: name}
	malformed := make(chan error, 1)
	go func() {
		var fault error
		s.merges, fault = w.checkedMerges(member)
		malformed <- fault
	}()
	s.rows, err = w.sheetCells(name)
	if fault := <-malformed; fault != nil {
		return nil, w.in.Unreadable(fault)
	}
	return s, err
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
	for i := range min(len(rows), len(stored)) {
		for j := range min(len(rows[i]), len(stored[i])) {
			if _, err := strconv.ParseFloat(rows[i][j], 64); err != nil {
				continue
			}
			rows[i][j], err = w.withDecimalMark(stored[i][j], sheet, i, j)
			if err != nil {
				return nil, w.in.Unreadable(err)
			}
		}
	}
	return rows, nil
}

// mayGroupThousands matches what is a fraction if it is stored as a number, and thousands if it was typed with decimal commas.
var mayGroupThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}\.\d{3}$`)

// withDecimalMark makes a stored number agree with those that were typed as text.
func (w *workbook) withDecimalMark(number, sheet string, i, j int) (string, error) {
	if w.in.Decimal != "comma" {
		return number, nil
	}
	if mayGroupThousands.MatchString(number) {
		// The first such question makes excelize load all the sheet.
		if typed, err := w.isText(sheet, i, j); typed || err != nil {
			return number, err
		}
	}
	return strings.Replace(number, ".", ",", 1), nil
}

func (w *workbook) isText(sheet string, i, j int) (bool, error) {
	name, err := excelize.CoordinatesToCellName(j+1, i+1)
	if err != nil {
		return false, err
	}
	kind, err := w.book.GetCellType(sheet, name)
	return kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber, err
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
