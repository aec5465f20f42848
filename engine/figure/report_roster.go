package figure

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset"
)

// A roster lists the rows that a page has no room to hold in full, so that each can still be found.
// It is gzipped JSON: a list of parts, each with its fields in columns, since those compress well.
type rosterPart struct {
	// Steps holds each row's number less that of the row before it in the part.
	Steps []int    `json:"steps"`
	Files []string `json:"files,omitempty"`
	// IDs lack the prefix that they share. What is left of serial numbers then repeats from part to part.
	IDPrefix string   `json:"idPrefix"`
	IDs      []string `json:"ids,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	// Answers has a list for each number of an answer: a map's unit, or those of scoredRows.briefAnswer.
	Answers []numbers `json:"answers"`
	// Texts has a list for each of the page's text columns.
	Texts [][]string `json:"texts,omitempty"`
}

const (
	// mostPageData leaves a page of 10 MB room for its pictures. A very large map passes it, and still gets leastRosterRoom.
	mostPageData, leastRosterRoom = 8_000_000, 1_000_000
	// mostRosterText, before it is gzipped, keeps a page quick to open.
	mostRosterText = 48 << 20
	rosterPartRows = 256
)

// newRoster lists as many of some rows as fit beside the bytes that the page has used,
// in their order, with the model's answer for each. The words say how many that is.
func (s pageSchema) newRoster(used int, data *dataset.Dataset, rows []int, answer func(i int) []float64) (roster []byte, words string, err error) {
	if len(rows) == 0 {
		return nil, "", nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	var listed, size int
	separator := "["
	for some := range slices.Chunk(rows, rosterPartRows) {
		if base64.StdEncoding.EncodedLen(packed.Len()) > max(leastRosterRoom, mostPageData-used) || size > mostRosterText {
			break
		}
		text, err := json.Marshal(s.rosterPart(data, some, answer))
		if err != nil {
			return nil, "", err
		}
		// Writing to a buffer cannot fail.
		_, _ = fmt.Fprintf(w, "%s%s", separator, text)
		separator = ","
		size += len(text)
		listed += len(some)
	}
	_, _ = fmt.Fprint(w, "]")
	if err := w.Close(); err != nil {
		return nil, "", err
	}
	words = " Every other row is listed without its values."
	if listed < len(rows) {
		words = fmt.Sprintf(" Of the other %s, it has room to list the first %s, without their values: topolearn predict gives them all.", counted(len(rows), "row"), count(listed))
	}
	return packed.Bytes(), words, nil
}

func (s pageSchema) rosterPart(data *dataset.Dataset, rows []int, answer func(i int) []float64) rosterPart {
	part := rosterPart{Answers: make([]numbers, len(answer(rows[0]))), Texts: make([][]string, len(s.texts))}
	before := 0
	for _, i := range rows {
		part.Steps = append(part.Steps, data.Position(i)-before)
		before = data.Position(i)
		for k, value := range answer(i) {
			part.Answers[k] = append(part.Answers[k], value)
		}
		if file := fileOfRow(data, i); file != "" {
			part.Files = append(part.Files, file)
		}
		if data.IDs() != nil {
			part.IDs = append(part.IDs, data.IDs()[i])
		}
		if data.Classes() != nil || data.TargetValues() != nil {
			part.Labels = append(part.Labels, trueAnswer(data, i))
		}
		for k, text := range s.textsOfRow(i) {
			part.Texts[k] = append(part.Texts[k], text)
		}
	}
	part.IDPrefix = commonPrefix(part.IDs)
	for k, id := range part.IDs {
		part.IDs[k] = id[len(part.IDPrefix):]
	}
	return part
}

// commonPrefix ends between letters, never inside one.
func commonPrefix(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	prefix := texts[0]
	for _, text := range texts {
		for !strings.HasPrefix(text, prefix) {
			_, size := utf8.DecodeLastRuneInString(prefix)
			prefix = prefix[:len(prefix)-size]
		}
	}
	return prefix
}

// unheld lists the rows, in order, that have an answer and are not among those held in full.
func unheld(count int, held []int, skipped func(i int) bool) (rows []int) {
	isHeld := make([]bool, count)
	for _, i := range held {
		isHeld[i] = true
	}
	for i := range count {
		if !isHeld[i] && !skipped(i) {
			rows = append(rows, i)
		}
	}
	return rows
}
