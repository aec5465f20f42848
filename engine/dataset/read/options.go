package read

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/internal/option"
)

// Options says which columns to take and what they mean. The zero value takes
// every column of numbers but the ids, and every row but a last one of totals.
//
// A column is given by its exact name, else its name in another letter case,
// else its position from 1, or "last"; "name:3" and "pos:3" say which is meant.
// Lists also take ranges ("5..34") and patterns ("CD*").
type Options struct {
	// Label is the column of classes. An empty cell marks an unlabelled row.
	Label string
	// LabelsFile is a file with one label for each row.
	LabelsFile string
	// ExactLabels keeps labels apart that differ only in case or outer spaces, and
	// says that labels are classes even if they look like measurements.
	ExactLabels bool
	// MergeLabels takes labels that differ only in case as one class, even short
	// codes such as A and a, which are otherwise in doubt.
	MergeLabels bool
	// Target is the column of numbers to predict, in place of Label. An empty cell marks
	// an unlabelled row. It may also name an array of an .npz archive, be "label" for the
	// numbers that open a libsvm file's lines, or give a name to those of LabelsFile.
	Target string
	// Weights is the column that says how many rows each counts for in training.
	Weights string
	// SplitBy is the column, such as a patient's id, whose equal cells mark rows that
	// a split must keep together.
	SplitBy string
	// ID is the column that names the rows; by default, an id that does not repeat.
	ID string
	// Columns lists the columns to use; Ignore, those not to.
	Columns, Ignore []string
	// Categorical lists columns whose cells name categories. The entry [Auto] stands
	// for each column of text whose values repeat, and "none" for no column.
	Categorical []string
	// AnchorColumns lists the columns for Dataset.AnchorValues.
	AnchorColumns []string
	// Keep lists the columns for Dataset.Kept, or is the one word "all".
	Keep []string
	// KeepOthers, with Like and in place of Keep, keeps every column that the model does not take.
	KeepOthers bool
	// ImageShape is the height and width of the image that each row holds.
	ImageShape []int
	// Missing is the rule for a row that lacks a value; by default it is kept.
	Missing dataset.Missing
	// MissingValues are further marks for no value, words or numbers. A number never marks a label.
	MissingValues []string

	// Like is a model's schema, which gives the columns, their categories and
	// the defaults of Label, Target, ID, ExactLabels, ImageShape, Missing and MissingValues.
	Like *dataset.Schema
	// LikeWeights also finds that schema's column of weights, if it has one.
	LikeWeights bool

	// Separator is one character, "tab" or "space".
	Separator string
	// Decimal is "point" or "comma". The other mark may then group thousands.
	Decimal string
	// Header is "yes" or "no": whether the table's first row names its columns.
	Header string
	// Totals is "yes", "no" or "auto": whether each table ends in a row of totals,
	// which is left out. The default is auto, except that with Like the row stays
	// if the model can answer for it.
	Totals string
	// Notes is "auto", the default, which passes over units under the header and
	// notes under the table, or "no", which takes every such line for a row.
	Notes string
	// SkipLines is the number of lines above the table.
	SkipLines int
	// Encoding names that of text which is not Unicode, such as "windows-1252".
	Encoding string
	// Sheet names a workbook's sheet.
	Sheet string
	// Array names the array of an .npz archive that holds the rows. Label may
	// name another.
	Array string
	// Compensate is "yes" to take the spillover off the events of each FCS file, by its own
	// matrix, or "no" for events that are compensated already. With Like, the default is
	// to do as was done for the model.
	Compensate string

	// Notice, if set, is told what was left out or assumed.
	Notice func(string)
}

// Auto is an entry of Options.Categorical. A column of that name is "name:auto".
const Auto = "auto"

// Validate reports options that are wrong whatever the file holds.
func (o Options) Validate() error {
	switch {
	case o.Label != "" && o.LabelsFile != "":
		return fmt.Errorf("give " + option.Label + " or " + option.LabelsFile + ", not both")
	case o.Label != "" && o.Target != "":
		return fmt.Errorf("give " + option.Label + " for classes or " + option.Target + " for a number, not both")
	case o.ExactLabels && o.MergeLabels:
		return fmt.Errorf("give " + option.ExactLabels + " or " + option.MergeLabels + ", not both")
	case o.Missing != "" && o.Missing != dataset.MissingRefuse && !o.Missing.Allows():
		return fmt.Errorf(option.Missing+" is %q: use keep, refuse, drop or mean", o.Missing)
	case !slices.Contains([]string{"", "point", "comma"}, o.Decimal):
		return fmt.Errorf(option.Decimal+" is %q: use point or comma", o.Decimal)
	case !slices.Contains([]string{"", "yes", "no"}, o.Header):
		return fmt.Errorf(option.Header+" is %q: use yes or no", o.Header)
	case !slices.Contains([]string{"", "auto", "yes", "no"}, o.Totals):
		return fmt.Errorf(option.Totals+" is %q: use auto, yes or no", o.Totals)
	case !slices.Contains([]string{"", "auto", "no"}, o.Notes):
		return fmt.Errorf(option.Notes+" is %q: use auto or no", o.Notes)
	case !slices.Contains([]string{"", "yes", "no"}, o.Compensate):
		return fmt.Errorf(option.Compensate+" is %q: use yes or no", o.Compensate)
	case o.SkipLines < 0:
		return fmt.Errorf(option.SkipLines+" is %d: give 0 or more", o.SkipLines)
	}
	if _, known := sniff.NamedSeparator(o.Separator); !known && o.Separator != "" {
		return fmt.Errorf(option.Separator+" is %q: give one character, tab or space", o.Separator)
	}
	_, err := sniff.TextDecoder(o.Encoding)
	return err
}

// withDefaults fills in what the caller has not, from Like if there is one.
func (o Options) withDefaults() Options {
	if o.Like == nil {
		o.Missing = cmp.Or(o.Missing, dataset.MissingKeep)
		return o
	}
	o.Missing = cmp.Or(o.Missing, o.Like.Missing)
	o.MissingValues = slices.Concat(o.Like.MissingValues, o.MissingValues)
	if o.ImageShape == nil {
		o.ImageShape = o.Like.ImageShape
	}
	o.ExactLabels = o.ExactLabels || o.Like.ExactLabels
	return o
}

// wantedTarget is Target, or else the model's unless labels are asked for.
func (o Options) wantedTarget() string {
	if o.Like == nil || o.Label != "" {
		return o.Target
	}
	return cmp.Or(o.Target, o.Like.TargetColumn)
}

// findsCategories reports whether columns of text are judged by their values.
func (o Options) findsCategories() bool { return o.Like == nil && slices.Contains(o.Categorical, Auto) }

// namedCategorical is Categorical less its keywords.
func (o Options) namedCategorical() []string {
	return slices.DeleteFunc(slices.Clone(o.Categorical), func(entry string) bool { return entry == Auto || entry == "none" })
}
