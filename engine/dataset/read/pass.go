package read

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// pass is one reading of some files from top to bottom. It remembers what the
// earlier parts settled, so that the later ones agree with them.
type pass struct {
	options Options
	markers spelling.Markers
	notices *input.Notices
	// partBytes is 0 if each file is to come whole.
	partBytes int
	yield     func(*dataset.Dataset) bool
	// only, if set, is the rows wanted of the current file.
	only *format.Span

	// firstFile gave the roles.
	firstFile string
	roles     *roles
	// schema is that of the first part, with the categories of all; nil until then.
	schema     *dataset.Schema
	leftOut    leftOut
	labels     labeller
	categories categoryEncoder
	gaps       gapCount
	// targetSign is the currency or percent sign of the first targets; nil until there are some.
	targetSign *string

	// files counts those of the data, and mayReadAgain says that none is a stream.
	files        int
	mayReadAgain bool
	found        findings
	// surveying is the survey until it is final.
	surveying survey
}

var errStopped = errors.New("the caller wants no more parts")

// readInPasses reads some paths, or a stream if there are none, and returns the last pass.
// There is more than one only if the search for categories needs it.
func readInPasses(paths []string, options Options, partBytes int, yield func(*dataset.Dataset) bool, read func(*pass) error) (*pass, error) {
	options = options.withDefaults()
	notices := &input.Notices{Tell: withoutRepeats(options.Notice)}
	mayReadAgain := paths != nil && canReadAgain(paths, options)
	var found findings
	for {
		p := &pass{
			options: options, markers: spelling.NewMarkers(options.MissingValues), notices: notices, partBytes: partBytes, yield: yield,
			leftOut:    leftOut{},
			labels:     labeller{classes: map[string]bool{}},
			categories: categoryEncoder{columns: map[int]*categoryColumn{}, remembers: options.Like == nil || partBytes == 0},
			files:      max(1, len(paths)), mayReadAgain: mayReadAgain, found: found, surveying: survey{},
		}
		if err := p.run(read); !errors.Is(err, errReadAgain) {
			return p, err
		}
		found = p.found
	}
}

// withoutRepeats keeps a file that is read twice from being spoken of twice.
func withoutRepeats(tell func(string)) func(string) {
	said := map[string]bool{}
	return func(notice string) {
		if tell != nil && !said[notice] {
			said[notice] = true
			tell(notice)
		}
	}
}

// run keeps any file of labels open while read goes through the data.
func (p *pass) run(read func(*pass) error) (err error) {
	if p.options.LabelsFile == "" {
		err = read(p)
	} else {
		err = input.Open(p.options.LabelsFile, p.notices, func(file *input.File) (err error) {
			p.labels.file, err = format.OpenLabels(&format.Input{File: file, Options: sniff.Options{Encoding: p.options.Encoding}})
			if err != nil {
				return err
			}
			return read(p)
		})
	}
	if err != nil {
		return err
	}
	if len(p.surveying) > 0 {
		return cmp.Or(p.endSurvey(), errReadAgain)
	}
	if err := cmp.Or(p.leftOut.check(p.firstFile), p.labels.checkCases(p.firstFile, p.options)); err != nil {
		return err
	}
	p.gaps.report(p.notices, p.options.Missing)
	p.settleSchema()
	return nil
}

func (p *pass) readPath(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		folder := &input.File{Name: path, Notices: p.notices}
		return format.ReadFolder(p.inputOf(folder), &sink{pass: p, in: folder})
	}
	return input.Open(path, p.notices, p.readFile)
}

func (p *pass) readFile(file *input.File) error {
	return format.Read(p.inputOf(file), &sink{pass: p, in: file})
}

// inputOf gives a format's reader the options, and what the earlier files settled.
func (p *pass) inputOf(file *input.File) *format.Input {
	o := p.options
	in := &format.Input{
		File: file, PartBytes: p.partBytes, Only: p.only,
		Sheet: o.Sheet, Array: o.Array, Label: o.Label, Target: o.wantedTarget(), Totals: o.Totals, Like: o.Like,
		Compensate: o.Compensate,
		Options: sniff.Options{
			Separator: o.Separator, Decimal: o.Decimal, Header: o.Header, Encoding: o.Encoding, SkipLines: o.SkipLines,
			NoNotes: o.Notes == "no", Markers: p.markers,
			NamesAColumn: p.namesAColumn, ColumnsKnown: o.Like != nil || p.roles != nil, HashName: nameOfHashColumn(o.Like),
			IsCategory: categoryTest(o.Like),
		},
	}
	if p.roles != nil {
		in.First = &format.FirstFile{Name: p.firstFile, Columns: p.roles.Names}
		if p.schema != nil {
			in.First.PictureBits = p.schema.PictureBits
		}
		if p.roles.Label == sniff.None {
			in.First.LabelArray = p.roles.LabelArray
		}
		if o.Target != "" {
			in.First.TargetArray = p.roles.TargetArray
		}
	}
	return in
}

// namesAColumn reports whether a row holds a name that the options or the model use.
func (p *pass) namesAColumn(cells []string) bool {
	o := p.options
	names := slices.Concat([]string{o.Label, o.wantedTarget(), o.Weights, o.SplitBy, o.ID}, o.Columns, o.Ignore, o.namedCategorical(), o.AnchorColumns, o.Keep)
	if first := p.roles; first != nil && first.Named {
		if slices.Equal(cells, first.Names) {
			return true
		}
		names = append(names, first.Names[first.features[0]])
	}
	if o.Like != nil {
		want := o.Like.Names()
		if len(cells) >= len(want) && !slices.ContainsFunc(want[:min(len(want), 64)], func(name string) bool { return !slices.Contains(cells, name) }) {
			return true
		}
		names = append(names, o.Like.LabelColumn, o.Like.IDColumn, want[0])
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && !spelling.IsNumeric([]byte(name)) && selector.Names(cells).Called(name) != nil
	})
}

// settleSchema makes the schema that which the parts would have had as one.
func (p *pass) settleSchema() {
	if p.schema == nil {
		p.schema = &dataset.Schema{}
		return
	}
	p.schema.Classes = commonest(p.labels.spellings, slices.Collect(maps.Keys(p.labels.classes)))
	p.schema.Columns = slices.Clone(p.schema.Columns)
	for _, k := range slices.Sorted(maps.Keys(p.categories.columns)) {
		if p.options.Like == nil {
			p.categories.columns[k].settle(&p.schema.Columns[k], p.notices)
		}
	}
}

func commonest(vocabulary *spelling.Vocabulary, texts []string) (sorted []string) {
	for _, text := range texts {
		sorted = append(sorted, vocabulary.Commonest(text))
	}
	slices.SortFunc(sorted, spelling.Compare)
	return sorted
}

// settled brings the only part of some data to the categories of the settled schema.
func (o Options) settled(only *dataset.Dataset, schema dataset.Schema) (*dataset.Dataset, error) {
	if o.Like != nil {
		return only, nil
	}
	return only.Match(schema)
}
