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

// checkXML reports XML that is malformed or ends early. The row cursor of
// excelize takes such a fault for the end of the sheet.
func (w *workbook) checkXML(members []*zip.File) error {
	for _, member := range members {
		if err := w.decode(member, &struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

// membersOf returns those that hold a sheet's cells: its own, and the table of
// texts that all the sheets share.
func (w *workbook) membersOf(sheet string) ([]*zip.File, error) {
	own, err := w.sheetMember(sheet)
	if err != nil {
		return nil, err
	}
	if texts := w.member("xl/sharedStrings.xml"); texts != nil && texts.UncompressedSize64 > 0 {
		return []*zip.File{own, texts}, nil
	}
	return []*zip.File{own}, nil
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
