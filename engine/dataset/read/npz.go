package read

import (
	"archive/zip"
	"bufio"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

// npz is the arrays of a NumPy archive, by name.
type npz map[string]*zip.File

// withArray opens an array as an input of its own.
func withArray[T any](in *input, member *zip.File, use func(*binaryArray) (T, error)) (result T, err error) {
	r, err := member.Open()
	if err != nil {
		return result, in.unreadable(err)
	}
	defer func() { _ = r.Close() }()
	file := &input{Reader: bufio.NewReader(r), name: in.name + ":" + member.Name, size: int64(member.UncompressedSize64)}
	stored, err := file.openBinaryArray()
	if err != nil {
		return result, err
	}
	return use(stored)
}

// readNPZ takes the rows from one array. Options.Label may name another.
func (in *input) readNPZ(arrays npz) (*array, error) {
	name, err := in.chooseArray(arrays)
	if err != nil {
		return nil, err
	}
	a, err := withArray(in, arrays[name], func(b *binaryArray) (*array, error) { return b.read(b.all(), unnamedHeading(b.columns)) })
	if err != nil {
		return nil, err
	}
	label := in.options.Label
	if label == "" && in.options.Like != nil {
		label = in.options.Like.LabelColumn
	}
	if member := arrays[label]; member != nil {
		a.labelName, in.options.Label = label, ""
		a.labels, err = withArray(in, member, func(b *binaryArray) ([]string, error) { return b.labels(b.all()) })
	} else if first := in.pass.schema; first != nil && first.LabelColumn == label && label != "" && in.pass.roles.label == none {
		return nil, in.errorf(0, "there is no array %s, as there is in %s: give every file its labels", quote.List(label), in.pass.firstFile)
	} else if others := slices.DeleteFunc(slices.Sorted(maps.Keys(arrays)), func(other string) bool { return other == name }); len(others) > 0 {
		in.noticef("read array %s and not %s; "+option.Label+" may name an array of labels", quote.List(name), quote.List(others...))
	}
	return a, err
}

// chooseArray takes the array that was asked for, or else the only one of rows and columns.
func (in *input) chooseArray(arrays npz) (string, error) {
	names := slices.Sorted(maps.Keys(arrays))
	if wanted := in.options.Array; wanted != "" {
		if arrays[wanted] == nil {
			return "", in.errorf(0, option.Array+": there is no array %s: give one of %s", quote.List(wanted), quote.List(names...))
		}
		return wanted, nil
	}
	var tables []string
	for _, name := range names {
		axes, err := withArray(in, arrays[name], func(b *binaryArray) (int, error) { return len(b.shape), nil })
		if len(names) == 1 || err == nil && axes > 1 && name != in.options.Label {
			tables = append(tables, name)
		}
	}
	if len(tables) != 1 {
		return "", in.errorf(0, "the archive holds the arrays %s: say which has the rows with "+option.Array, quote.List(names...))
	}
	// An array with a damaged header may be the one that was meant.
	for _, name := range names {
		if name == tables[0] {
			continue
		}
		if err := checkSum(arrays[name]); err != nil {
			return "", in.unreadable(err)
		}
	}
	return tables[0], nil
}
