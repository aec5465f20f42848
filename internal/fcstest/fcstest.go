// Package fcstest writes FCS files for tests and benchmarks.
package fcstest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Channel describes a column. Bits and Range are 32 and 262144 unless they are set.
type Channel struct {
	Detector, Marker string
	Bits, Range      int
}

// File is a data set. The zero values give FCS 3.1 with little-endian floats, and a slash for the delimiter.
type File struct {
	Version, DataType, Delimiter string
	BigEndian                    bool
	Channels                     []Channel
	// Values are stored as they are, event after event.
	Values []float64
	// Keywords are added, or replace those that the fields give. An empty value takes a keyword out.
	Keywords map[string]string
	// TextLast puts the keywords after the events.
	TextLast bool
}

const headerBytes = 58

// Bytes returns the file.
func (f File) Bytes() []byte {
	data := f.data()
	// Offsets are written at a fixed width, so the length of the text does not depend on them.
	textBytes := len(f.text(0, 0))
	textAt, dataAt := headerBytes, headerBytes+textBytes
	if f.TextLast {
		textAt, dataAt = headerBytes+len(data), headerBytes
	}
	dataEnd := dataAt + len(data) - 1
	text := f.text(dataAt, dataEnd)
	if dataEnd > 99_999_999 {
		dataAt, dataEnd = 0, 0
	}
	header := fmt.Appendf(nil, "FCS%s    %8d%8d%8d%8d%8d%8d", cmp.Or(f.Version, "3.1"), textAt, textAt+textBytes-1, dataAt, dataEnd, 0, 0)
	if f.TextLast {
		return slices.Concat(header, data, text)
	}
	return slices.Concat(header, text, data)
}

func (f File) bits(c Channel) int {
	if f.DataType == "D" {
		return 64
	}
	return cmp.Or(c.Bits, 32)
}

func (f File) data() (data []byte) {
	for cell, value := range f.Values {
		var word uint64
		switch f.DataType {
		case "I":
			word = uint64(value)
		case "D":
			word = math.Float64bits(value)
		default:
			word = uint64(math.Float32bits(float32(value)))
		}
		start := len(data)
		data = binary.LittleEndian.AppendUint64(data, word)[:start+f.bits(f.Channels[cell%len(f.Channels)])/8]
		if f.BigEndian {
			slices.Reverse(data[start:])
		}
	}
	return data
}

func (f File) text(dataAt, dataEnd int) []byte {
	keywords := map[string]string{
		"$MODE": "L", "$NEXTDATA": "0", "$DATATYPE": cmp.Or(f.DataType, "F"), "$BYTEORD": "1,2,3,4",
		"$PAR": strconv.Itoa(len(f.Channels)), "$TOT": strconv.Itoa(len(f.Values) / len(f.Channels)),
	}
	if f.BigEndian {
		keywords["$BYTEORD"] = "4,3,2,1"
	}
	if f.Version != "2.0" {
		keywords["$BEGINDATA"] = fmt.Sprintf("%012d", dataAt)
		keywords["$ENDDATA"] = fmt.Sprintf("%012d", dataEnd)
		for _, name := range []string{"$BEGINSTEXT", "$ENDSTEXT", "$BEGINANALYSIS", "$ENDANALYSIS"} {
			keywords[name] = "0"
		}
	}
	for j, c := range f.Channels {
		prefix := "$P" + strconv.Itoa(j+1)
		keywords[prefix+"N"] = c.Detector
		keywords[prefix+"S"] = c.Marker
		keywords[prefix+"B"] = strconv.Itoa(f.bits(c))
		keywords[prefix+"R"] = strconv.Itoa(cmp.Or(c.Range, 262144))
		keywords[prefix+"E"] = "0,0"
	}
	maps.Copy(keywords, f.Keywords)
	delimiter := cmp.Or(f.Delimiter, "/")
	text := []byte(delimiter)
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		if value := keywords[name]; value != "" {
			text = append(text, name+delimiter+strings.ReplaceAll(value, delimiter, delimiter+delimiter)+delimiter...)
		}
	}
	return text
}
