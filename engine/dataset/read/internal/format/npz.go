package format

import (
	"archive/zip"
	"bufio"
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/option"
)

// npz is the arrays of a NumPy archive, by name.
type npz map[string]*zip.File

// withArrayFile opens an array as a file of its own.
func withArrayFile(in *Input, member *zip.File, use func(*input.File) error) error {
	r, err := member.Open()
	if err != nil {
		return in.Unreadable(err)
	}
	defer func() { _ = r.Close() }()
	return use(&input.File{Reader: bufio.NewReader(r), Name: in.Name + ":" + member.Name, Length: int64(member.UncompressedSize64)})
}

// withArray opens an array of rows, and reads its header.
func withArray(in *Input, member *zip.File, use func(*binaryArray) error) error {
	return withArrayFile(in, member, func(file *input.File) error {
		b, err := openBinaryArray(file)
		if err != nil {
			return err
		}
		return use(b)
	})
}

// readRows returns the rows, and the names of the arrays that they came from.
func (arrays npz) readRows(in *Input) (a *array, used []string, err error) {
	if arrays.isSciPy() && in.Array == "" {
		a, err = readSciPy(in, arrays)
		return a, scipyArrays, err
	}
	name, err := chooseArray(in, arrays)
	if err != nil {
		return nil, nil, err
	}
	err = withArray(in, arrays[name], func(b *binaryArray) (err error) {
		a, err = b.read(b.all(), sniff.UnnamedHeading(b.columns))
		return err
	})
	return a, []string{name}, err
}

func (arrays npz) readLabels(in *Input, name string) (labels []string, err error) {
	err = withArray(in, arrays[name], func(b *binaryArray) (err error) {
		labels, err = b.labels(b.all())
		return err
	})
	return labels, err
}

// readNPZ takes the rows from one array, or from SciPy's sparse matrix. Input.Label or Input.Target may name another array.
func readNPZ(in *Input, arrays npz, to Sink) error {
	a, used, err := arrays.readRows(in)
	if err != nil {
		return err
	}
	label := in.Label
	if label == "" && in.Like != nil {
		label = in.Like.LabelColumn
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(arrays)), func(other string) bool { return slices.Contains(used, other) })
	switch {
	case arrays[in.Target] != nil:
		a.TargetArray = in.Target
		a.labels, err = arrays.readLabels(in, in.Target)
	case in.First != nil && in.First.TargetArray != "":
		err = in.Errorf(0, "there is no array %s, as there is in %s: give every file its targets", quote.List(in.Target), in.First.Name)
	case arrays[label] != nil:
		a.LabelArray = label
		a.labels, err = arrays.readLabels(in, label)
	case label != "" && in.First != nil && in.First.LabelArray == label:
		err = in.Errorf(0, "there is no array %s, as there is in %s: give every file its labels", quote.List(label), in.First.Name)
	case len(others) > 0 && len(used) > 1:
		in.Noticef("read the sparse matrix and not %s; "+option.Label+" may name an array of labels", quote.List(others...))
	case len(others) > 0:
		in.Noticef("read array %s and not %s; "+option.Label+" may name an array of labels", quote.List(used...), quote.List(others...))
	}
	if err != nil {
		return err
	}
	return a.deliver(in, to)
}

// chooseArray takes the array that was asked for, or else the only one of rows and columns.
func chooseArray(in *Input, arrays npz) (string, error) {
	names := slices.Sorted(maps.Keys(arrays))
	if wanted := in.Array; wanted != "" {
		if arrays[wanted] == nil {
			return "", in.Errorf(0, option.Array+": there is no array %s: give one of %s", quote.List(wanted), quote.List(names...))
		}
		return wanted, nil
	}
	var tables []string
	for _, name := range names {
		axes := 0
		err := withArray(in, arrays[name], func(b *binaryArray) error {
			axes = len(b.shape)
			return nil
		})
		if len(names) == 1 || err == nil && axes > 1 && name != in.Label && name != in.Target {
			tables = append(tables, name)
		}
	}
	if len(tables) != 1 {
		return "", in.Errorf(0, "the archive holds the arrays %s: say which has the rows with "+option.Array, quote.List(names...))
	}
	// An array with a damaged header may be the one that was meant.
	for _, name := range names {
		if name == tables[0] {
			continue
		}
		if err := checkSum(arrays[name]); err != nil {
			return "", in.Unreadable(err)
		}
	}
	return tables[0], nil
}
