// Package fcs reads the Flow Cytometry Standard's files, versions 2.0 to 3.1.
//
// A file opens with a HEADER of offsets. They lead to a TEXT segment of keywords, which
// describe the channels, and to a DATA segment, which has a value of each channel for each
// event (a cell). The errors are worded for users, and lack only the file's name.
package fcs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// SignatureBytes is how much of a file [Is] looks at.
const SignatureBytes = 10

const headerBytes = 58

var signature = regexp.MustCompile(`^FCS\d\.\d {4}`)

// Is reports whether a file that starts so is FCS.
func Is(start []byte) bool { return signature.Match(start) }

// File is the first data set of a file.
type File struct {
	Channels []Channel
	Events   int
	// HasMore says that another data set follows.
	HasMore bool

	contents *io.SectionReader
	keywords keywords
	order    binary.ByteOrder
	// The events are eventBytes long each, and start at dataOffset.
	dataOffset int64
	eventBytes int
}

// segment is a stretch of the file, as the standard gives one: by its first and last bytes.
type segment struct{ first, last int64 }

func (s segment) length() int64 { return s.last - s.first + 1 }

// damaged words a contradiction in the file.
func damaged(format string, args ...any) error {
	return fmt.Errorf("the FCS file is damaged, since %s: export it again", fmt.Sprintf(format, args...))
}

// Open reads all but the events, and checks that the file holds those.
// It returns [io.ErrUnexpectedEOF] for a file that is cut short.
func Open(contents *io.SectionReader) (*File, error) {
	text, data, err := readHeader(contents)
	if err != nil {
		return nil, err
	}
	f := &File{contents: contents}
	if f.keywords, err = readKeywords(contents, text); err != nil {
		return nil, err
	}
	if mode := f.keywords["$MODE"]; mode != "" && !strings.EqualFold(mode, "L") {
		return nil, errors.New("the FCS file holds histograms, not events: export it in list mode")
	}
	if f.order, err = byteOrder(f.keywords["$BYTEORD"]); err != nil {
		return nil, err
	}
	if f.Channels, err = readChannels(f.keywords); err != nil {
		return nil, err
	}
	for _, channel := range f.Channels {
		f.eventBytes += channel.bytes
	}
	next, _ := f.keywords.count("$NEXTDATA")
	f.HasMore = next > 0
	return f, f.findEvents(text, data)
}

func readHeader(contents *io.SectionReader) (text, data segment, err error) {
	header := make([]byte, headerBytes)
	if err := readAt(contents, header, 0); err != nil {
		return text, data, err
	}
	if version := string(header[3:6]); !slices.Contains([]string{"2.0", "3.0", "3.1"}, version) {
		return text, data, fmt.Errorf("the file is of FCS version %s, which cannot be read: export it as FCS 3.1", version)
	}
	for k, offset := range []*int64{&text.first, &text.last, &data.first, &data.last} {
		field := strings.TrimSpace(string(header[SignatureBytes+8*k:][:8]))
		// A blank field stands for 0.
		if *offset, err = strconv.ParseInt("0"+field, 10, 64); err != nil {
			return text, data, damaged("its header has %q for an offset", field)
		}
	}
	if text.first < headerBytes || text.last <= text.first {
		return text, data, damaged("its header puts the keywords at bytes %d to %d", text.first, text.last)
	}
	return text, data, nil
}

func readAt(contents *io.SectionReader, to []byte, offset int64) error {
	n, err := contents.ReadAt(to, offset)
	switch {
	case n == len(to):
		return nil
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return err
}

// byteOrder also takes the orders of two bytes that FCS 2.0 allows.
func byteOrder(declared string) (binary.ByteOrder, error) {
	switch strings.ReplaceAll(declared, " ", "") {
	case "1,2,3,4", "1,2", "1,2,3,4,5,6,7,8", "1":
		return binary.LittleEndian, nil
	case "4,3,2,1", "2,1", "8,7,6,5,4,3,2,1":
		return binary.BigEndian, nil
	}
	return nil, fmt.Errorf("the byte order, $BYTEORD, is %.20q, and only 1,2,3,4 and 4,3,2,1 can be read: export the file as FCS 3.1", declared)
}

// findEvents settles where the events are and how many. The header and the keywords may
// each give the place, though the header has no room for offsets past 99,999,999.
// Some writers get one of them wrong, so the count of events decides between them.
func (f *File) findEvents(text, byHeader segment) error {
	var byKeywords segment
	byKeywords.first, _ = f.keywords.count("$BEGINDATA")
	byKeywords.last, _ = f.keywords.count("$ENDDATA")
	size := int64(f.eventBytes)
	events, err := f.keywords.count("$TOT")
	if f.keywords["$TOT"] == "" && byHeader.first > 0 {
		// FCS 2.0 need not give the count.
		events = max(byHeader.length()+1, 0) / size
	} else if err != nil {
		return err
	}
	if events == 0 && max(byHeader.length(), byKeywords.length()) <= 1 {
		return nil
	}
	var fitting []segment
	for _, data := range []segment{byHeader, byKeywords} {
		// Writers often put the last byte one too late, or one too early.
		isLongEnough := (data.length()+1)/size == events || data.length()/size == events
		isApart := data.first >= text.last || data.first >= headerBytes && data.last <= text.first
		if isLongEnough && isApart && data.length() > 0 {
			fitting = append(fitting, data)
		}
	}
	switch {
	case fitting == nil:
		return damaged("it declares %d events of %d bytes, and gives them no place of that size", events, size)
	case fitting[0].first != fitting[len(fitting)-1].first:
		return damaged("its header starts the events at byte %d, and $BEGINDATA at %d", byHeader.first, byKeywords.first)
	case events > (f.contents.Size()-fitting[0].first)/size:
		return io.ErrUnexpectedEOF
	}
	f.dataOffset = fitting[0].first
	f.Events = int(events)
	return nil
}
