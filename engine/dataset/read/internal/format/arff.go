package format

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// arffAttribute is a column, as the header of an ARFF file declares it.
type arffAttribute struct {
	name    string
	numeric bool
	// zero is the cell that a sparse row leaves out, as CSV has it.
	zero []byte
}

// isARFF recognises Weka's format, which opens with @relation below any comments.
func isARFF(in *Input) bool {
	const longestComments = 1 << 20
	head := bytes.TrimSpace(textHead(in, in.Size()))
	if bytes.HasPrefix(head, []byte("%")) {
		head = bytes.TrimSpace(textHead(in, longestComments))
	}
	for bytes.HasPrefix(head, []byte("%")) {
		end := bytes.IndexAny(head, "\r\n")
		if end < 0 {
			return false
		}
		head = bytes.TrimSpace(head[end:])
	}
	keyword, _ := cutKeyword(head)
	return keyword == "@relation"
}

// cutKeyword returns the first word, in lower case, and what follows it.
func cutKeyword(text []byte) (keyword string, rest []byte) {
	end := bytes.IndexAny(text, " \t\r\n")
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(string(text[:end])), bytes.TrimSpace(text[end:])
}

// readARFF reads the header, and has the rows read as the CSV that [arffRows] makes of them.
func readARFF(in *Input, to Sink) error {
	text, err := newLines(in)
	if err != nil {
		return err
	}
	attributes, err := readARFFHeader(text)
	if err != nil {
		return err
	}
	var names []string
	var nominal []int
	for j, attribute := range attributes {
		names = append(names, attribute.name)
		if !attribute.numeric {
			nominal = append(nominal, j)
		}
	}
	var l layout
	l.Heading = sniff.NamedHeading(names)
	l.Nominal = nominal
	l.HasNulls = true
	l.Separator = ','
	l.Notation = spelling.Notation{Certain: true}

	rewritten := *in.File
	rewritten.Reader = newARFFRows(text, attributes)
	if in.text, err = sniff.NewRecords(&rewritten, sniff.Options{}); err != nil {
		return err
	}
	return l.read(in, to)
}

// readARFFHeader reads up to @data.
func readARFFHeader(text *lines) (attributes []arffAttribute, err error) {
	for text.next() {
		switch keyword, rest := cutKeyword(text.text); keyword {
		case "@relation", "@inputs", "@input", "@outputs", "@output":
			// All but the first are KEEL's, which adds them to the format.
		case "@attribute":
			if len(attributes) == input.MaxColumns {
				return nil, text.errorf("there are more than the limit of %d columns: give a row for each sample", input.MaxColumns)
			}
			attribute, err := parseARFFAttribute(text, rest)
			if err != nil {
				return nil, err
			}
			attributes = append(attributes, attribute)
		case "@data":
			if attributes == nil {
				return nil, text.errorf("no @attribute comes before @data: declare each column")
			}
			if !endsARFFLine(rest) {
				return nil, text.errorf("a row follows @data on its line: give it a line of its own")
			}
			return attributes, nil
		default:
			return nil, text.errorf("%s is not @attribute or @data: correct the header, or put %% before a comment", quote.List(keyword))
		}
	}
	return nil, cmp.Or(text.err(), error(text.in.Errorf(0, "the ARFF header has no @data below it: copy or save the file again")))
}

// parseARFFAttribute reads a name and a type.
func parseARFFAttribute(text *lines, declaration []byte) (arffAttribute, error) {
	name, rest, err := cutARFFValue(declaration, " \t{")
	if err != nil {
		return arffAttribute{}, text.errorf("%v", err)
	}
	if !utf8.Valid(name.text) {
		return arffAttribute{}, text.in.NotUnicode(text.number, sniff.None, name.text)
	}
	attribute := arffAttribute{name: strings.TrimSpace(string(name.text))}
	if values, nominal := bytes.CutPrefix(rest, []byte("{")); nominal {
		// A nominal value is stored as its place in the list, so zero is the first.
		first, _, err := cutARFFValue(values, ",}")
		if err != nil {
			return attribute, text.errorf("%v", err)
		}
		attribute.zero = attribute.appendCell(nil, first)
		return attribute, nil
	}
	// A range or a comment may follow the type.
	kind, _ := cutKeyword(rest[:len(rest)-len(bytes.TrimLeftFunc(rest, isLetter))])
	switch {
	case slices.Contains([]string{"numeric", "real", "integer"}, kind):
		attribute.numeric = true
		attribute.zero = []byte("0")
	case kind == "relational":
		return attribute, text.errorf("%s is a relational attribute, which holds several rows in a cell and cannot be read: flatten it, as Weka's MultiInstanceToPropositional does", quote.List(attribute.name))
	case kind != "string" && kind != "date":
		return attribute, text.errorf("the type of %s is %s: give numeric, string, date or a list of values in braces, and quote a name that has spaces", quote.List(attribute.name), quote.List(string(rest)))
	}
	return attribute, nil
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
