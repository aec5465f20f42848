package format

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// checkedMerges finds a sheet's merged cells, which excelize would only give after
// loading all the sheet. It also reports XML that is malformed or ends early, since
// the row cursor of excelize takes such a fault for the end of the sheet.
func (w *workbook) checkedMerges(member *zip.File) (merges []merge, err error) {
	var worksheet struct {
		Merges []struct {
			Ref string `xml:"ref,attr"`
		} `xml:"mergeCells>mergeCell"`
	}
	if err := w.decode(member, &worksheet); err != nil {
		return nil, err
	}
	for _, stored := range worksheet.Merges {
		m, err := parseMerge(stored.Ref)
		if err != nil {
			return nil, err
		}
		merges = append(merges, m)
	}
	return merges, w.checkTexts()
}

// checkTexts looks once at the table of texts that all the sheets share.
func (w *workbook) checkTexts() error {
	texts := w.member("xl/sharedStrings.xml")
	if w.textsChecked || texts == nil || texts.UncompressedSize64 == 0 {
		return nil
	}
	w.textsChecked = true
	return w.decode(texts, &struct{}{})
}

// sheetMember finds a sheet's XML through the workbook's relationships (ECMA-376, part 2).
func (w *workbook) sheetMember(sheet string) (*zip.File, error) {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if err := w.decode(w.member("xl/_rels/workbook.xml.rels"), &links); err != nil {
		return nil, err
	}
	id := w.book.WorkBook.Sheets.Sheet[slices.Index(w.book.GetSheetList(), sheet)].ID
	for _, link := range links.Relationship {
		if link.ID != id {
			continue
		}
		target := strings.ReplaceAll(link.Target, `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join("xl", target)
		}
		return w.member(strings.TrimPrefix(target, "/")), nil
	}
	return nil, errPartLacking
}

var errPartLacking = errors.New("a part of the workbook is missing")

// member is nil if the archive has none of that name.
func (w *workbook) member(name string) *zip.File {
	for _, member := range w.archive.File {
		if strings.EqualFold(strings.ReplaceAll(member.Name, `\`, "/"), name) {
			return member
		}
	}
	return nil
}

func (w *workbook) decode(member *zip.File, into any) error {
	if member == nil {
		return errPartLacking
	}
	return withMember(member, func(r io.Reader) error {
		decoder := xml.NewDecoder(r)
		decoder.CharsetReader = w.book.CharsetReader
		if err := decoder.Decode(into); err != nil {
			return fmt.Errorf("%q: %w", member.Name, err)
		}
		return nil
	})
}
