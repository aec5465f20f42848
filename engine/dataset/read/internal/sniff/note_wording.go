package sniff

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"
)

const noteWords = `(?i:(?:data )?sources?|(?:foot)?notes?|legend|remarks?|abbreviations|copyright|N\.?B\.?|quellen?|anmerkung(?:en)?|hinweise?|fuentes?|fontes?|notas?|bron|注|备注|资料来源|出典)`

var (
	// noteWord matches a text that calls itself a note.
	noteWord = regexp.MustCompile(`^` + noteWords + `(?: ?\d*[:：]|\.? ?$)`)
	// noteMark matches the opening of "Updated: May", "* estimated", "(a) estimated", "(3 rows)", a rule or a code fence.
	noteMark = regexp.MustCompile(`^(?:\pL[\pL ]{0,30}:(?: |$)|[*†‡§©¹²³]+ ?[\pL\d]|[(\[]?\w{1,2}[)\]] +\pL|\(\d+ \pL+\)$|[-=_\x60]{3})`)
)

func isMarkedAsNote(text []byte) bool { return noteWord.Match(text) || noteMark.Match(text) }

// wording counts the words of a text, and those that begin with a small letter.
type wording struct{ words, small int }

func wordingOf(text []byte) (w wording) {
	for word := range bytes.FieldsSeq(text) {
		initial, _ := utf8.DecodeRune(word)
		if unicode.IsLetter(initial) {
			w.words++
		}
		if unicode.IsLower(initial) {
			w.small++
		}
	}
	return w
}

// isSentence is false for most names, whose words begin with capitals.
func (w wording) isSentence() bool { return w.words > 1 && 2*w.small >= w.words }

// prose is how far the cells of a column already look like notes.
type prose struct {
	mostWords                   int
	noteWords, marks, sentences bool
}

func (p *prose) add(cell []byte) {
	w := wordingOf(cell)
	p.mostWords = max(p.mostWords, w.words)
	p.sentences = p.sentences || w.isSentence()
	p.noteWords = p.noteWords || noteWord.Match(cell)
	p.marks = p.marks || noteMark.Match(cell)
}
