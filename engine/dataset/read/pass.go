package read

import (
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// pass is one reading of some files from top to bottom. It remembers what the
// earlier parts settled, so that the later ones agree with them.
type pass struct {
	options Options
	// partBytes is 0 if each file is to come whole.
	partBytes int
	yield     func(*dataset.Dataset) bool
	// only, if set, is the rows wanted of the current file.
	only       *span
	labelsFile *labelsFile

	// firstFile gave the roles.
	firstFile string
	roles     *roles
	// schema is that of the first part, with the categories of all; nil until then.
	schema     *dataset.Schema
	leftOut    map[string]*leftOutColumn
	labels     *spelling.Vocabulary
	classes    map[string]bool
	categories map[int]*spelling.Vocabulary
	said       map[string]bool
}

// span is the rows from first up to end.
type span struct{ first, end int }

var errStopped = errors.New("the caller wants no more parts")

func newPass(options Options, partBytes int, yield func(*dataset.Dataset) bool) *pass {
	return &pass{
		options: options.withModelDefaults(), partBytes: partBytes, yield: yield,
		leftOut: map[string]*leftOutColumn{}, labels: spelling.NewVocabulary(), classes: map[string]bool{},
		categories: map[int]*spelling.Vocabulary{}, said: map[string]bool{},
	}
}

// run keeps any file of labels open while read goes through the data.
func (p *pass) run(read func(*pass) error) (err error) {
	if p.options.LabelsFile == "" {
		err = read(p)
	} else {
		_, err = withInput(p.options.LabelsFile, Options{Encoding: p.options.Encoding}, func(in *input) (_ any, err error) {
			if p.labelsFile, err = in.openLabels(); err != nil {
				return nil, err
			}
			return nil, read(p)
		})
	}
	if err != nil {
		return err
	}
	return p.checkLeftOut()
}

func (p *pass) readPath(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		in := &input{name: path, options: p.options, pass: p, partBytes: p.partBytes}
		in.cannotStream("a folder of pictures")
		return in.deliverArray(in.readFolder())
	}
	_, err := withFile(path, func(r io.Reader, name string) (any, error) { return nil, p.readContents(r, name) })
	return err
}

func (p *pass) readContents(r io.Reader, name string) error {
	in, err := newInput(r, name, p.options)
	if err != nil {
		return err
	}
	in.pass, in.partBytes = p, p.partBytes
	return in.read()
}

// isFirst reports whether this is the first time that a topic comes up.
func (p *pass) isFirst(topic string) bool {
	said := p.said[topic]
	p.said[topic] = true
	return !said
}

// cannotStream makes the input come as one part, and says so if parts were wanted.
func (in *input) cannotStream(what string) {
	if in.partBytes > 0 {
		in.noticef("%s cannot be read in parts, so all of %s is held in memory", what, in.name)
	}
	in.partBytes = 0
}

// partRows is how many rows of so many columns make a part.
func (in *input) partRows(columns int) int {
	// What a row costs besides its values: its label, its id, its results.
	const rowBytes = 64
	if in.partBytes == 0 {
		return maxCells
	}
	return max(1, in.partBytes/(8*columns+rowBytes))
}

// deliver makes a dataset of the contents and hands it on.
func (in *input) deliver(c *contents) error {
	if c.rows == 0 && c.first > 0 {
		// The last part held only the totals.
		return in.pass.labelsFile.checkCount(in, c.total)
	}
	part, err := in.assemble(c)
	if err != nil {
		return err
	}
	p, schema := in.pass, part.Schema()
	if p.schema == nil {
		p.schema = &schema
	} else if !slices.Equal(schema.ImageShape, p.schema.ImageShape) && schema.ImageShape != nil && p.schema.ImageShape != nil {
		return in.errorf(0, "the images have the shape %v but those of %s have %v: give all of them one", schema.ImageShape, p.firstFile, p.schema.ImageShape)
	}
	if p.keepsCategories() {
		p.schema.Columns = schema.Columns
	}
	if !p.yield(part) {
		return errStopped
	}
	return nil
}

// keepsCategories is false where a model's rows come in parts: those that it has
// not seen may be without number.
func (p *pass) keepsCategories() bool { return p.options.Like == nil || p.partBytes == 0 }

// wholeSchema is the schema that the parts would have had as one.
func (p *pass) wholeSchema() dataset.Schema {
	if p.schema == nil {
		return dataset.Schema{}
	}
	schema := *p.schema
	schema.Classes, schema.Columns = commonest(p.labels, slices.Collect(maps.Keys(p.classes))), slices.Clone(schema.Columns)
	for k, vocabulary := range p.categories {
		if p.options.Like == nil {
			schema.Columns[k].Categories = commonest(vocabulary, schema.Columns[k].Categories)
		}
	}
	return schema
}

func commonest(vocabulary *spelling.Vocabulary, texts []string) (sorted []string) {
	for _, text := range texts {
		sorted = append(sorted, vocabulary.Commonest(text))
	}
	slices.SortFunc(sorted, spelling.Compare)
	return sorted
}
