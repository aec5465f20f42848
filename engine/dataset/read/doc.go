// Package read makes a dataset of a file as people and their tools save it.
//
//	data, err := read.File("iris.csv", read.Options{Label: "class"})
//
// The format, and a table's separator, decimal mark and header, are found from
// the file. Where that cannot be done safely, the error names the option that
// settles it. Errors about the contents are of type [*dataset.Error].
//
// A row that lacks a value stays, with NaN in its place. Columns of text are left
// out, unless Options.Categorical lists them or [Auto].
//
// Ids and a last row of totals are left out, with a notice. [Options] can bring
// them back.
//
// To read rows for a trained model, give its schema. The file's columns may
// then come in any order, among others:
//
//	schema := model.Schema()
//	data, err := read.File("new.csv", read.Options{Like: &schema})
//
// A [Source] takes several files as one data set, and reads data that is larger
// than memory in parts.
package read
