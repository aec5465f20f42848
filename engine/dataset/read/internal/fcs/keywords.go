package fcs

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// mostTextBytes is the standard's bound on the primary TEXT segment.
const mostTextBytes = 99_999_999

// keywords has its keys in upper case, and no spaces round a value. An absent one is empty.
type keywords map[string]string

// readKeywords reads the primary TEXT segment, and the supplemental one if it names one.
func readKeywords(contents *io.SectionReader, primary segment) (keywords, error) {
	text, err := readText(contents, primary)
	if err != nil {
		return nil, err
	}
	k := keywords{}
	delimiter := text[0]
	k.add(text[1:], delimiter)

	var supplement segment
	supplement.first, _ = k.count("$BEGINSTEXT")
	supplement.last, _ = k.count("$ENDSTEXT")
	if supplement.first < headerBytes || supplement.last <= supplement.first {
		return k, nil
	}
	if text, err = readText(contents, supplement); err != nil {
		return nil, err
	}
	// Some instruments keep their own settings there, in another format.
	if text[0] == delimiter {
		k.add(text[1:], delimiter)
	}
	return k, nil
}

func readText(contents *io.SectionReader, at segment) ([]byte, error) {
	if at.last >= contents.Size() {
		return nil, io.ErrUnexpectedEOF
	}
	if at.length() > mostTextBytes {
		return nil, damaged("its keywords take %d bytes", at.length())
	}
	text := make([]byte, at.length())
	return text, readAt(contents, text, at.first)
}

// add takes in the pairs of a segment. A keyword that is already known keeps its value.
func (k keywords) add(text []byte, delimiter byte) {
	for {
		key, rest, found := bytes.Cut(text, []byte{delimiter})
		if !found {
			return
		}
		var value []byte
		value, text = cutValue(rest, delimiter)
		name := strings.ToUpper(decode(key))
		if k[name] == "" {
			k[name] = decode(value)
		}
	}
}

// cutValue reads up to a lone delimiter, since a doubled one stands for itself. No value may
// start with the delimiter, so one that seems to is empty, as some writers leave them.
func cutValue(text []byte, delimiter byte) (value, rest []byte) {
	for at := 0; at < len(text); at++ {
		if text[at] == delimiter {
			isDoubled := at > 0 && at+1 < len(text) && text[at+1] == delimiter
			if !isDoubled {
				return value, text[at+1:]
			}
			at++
		}
		value = append(value, text[at])
	}
	return value, nil
}

// decode takes UTF-8, which FCS 3.1 prescribes, or else what older programs wrote.
func decode(text []byte) string {
	if !utf8.Valid(text) {
		// Every byte has a meaning in this encoding.
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	return strings.Trim(string(text), " \t\r\n\x00")
}

// count reads a whole number that is not negative. It is 0 with an error.
func (k keywords) count(name string) (int64, error) {
	// The bound leaves room for arithmetic on offsets.
	const mostBits = 62
	count, err := strconv.ParseUint(k[name], 10, mostBits)
	if err != nil {
		return 0, k.fault(name)
	}
	return int64(count), nil
}

// size reads a number that is not negative, and takes an absent one for 0.
func (k keywords) size(name string) (float64, error) {
	if k[name] == "" {
		return 0, nil
	}
	size, ok := parseNumber(k[name])
	if !ok || size < 0 {
		return 0, k.fault(name)
	}
	return size, nil
}

func parseNumber(text string) (number float64, ok bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && math.Abs(number) <= math.MaxFloat64
}

func (k keywords) fault(name string) error {
	if k[name] == "" {
		return damaged("it lacks the keyword %s", name)
	}
	return damaged("%s is %.40q", name, k[name])
}
