package dataset_test

import (
	"errors"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

var shops = dataset.Schema{Columns: []dataset.Column{{Name: "Size"}, {Name: "city", Categories: []string{"1", "=x", "Oslo"}}}}

func TestARecordIsSpeltAsAFileIs(t *testing.T) {
	for _, c := range []struct {
		record map[string]string
		want   string
	}{
		{map[string]string{"Size": "2.5", "city": "Oslo", "remark": "new"}, "[2.5 2]"},
		{map[string]string{"size": " 1,234.5 ", "  CITY  ": " OSLO "}, "[1234.5 2]"},
		{map[string]string{"Size": "−1e2", "size": "7", "city": "1.0"}, "[-100 0]"},
		{map[string]string{"Size": "1", "city": "'=x"}, "[1 1]"},
		{map[string]string{"Size": "", "city": " NA"}, "[NaN NaN]"},
		{map[string]string{"Size": "?", "city": "Lima"}, "[NaN -1]"},
	} {
		row, err := shops.RowOf(c.record)
		if err != nil {
			t.Fatal(err)
		}
		printed(t, row, c.want)
	}
}

func TestAFaultInARecordNamesItsColumn(t *testing.T) {
	for want, record := range map[string]map[string]string{
		`column "city": the record lacks this column, which the model was trained on: add it, or correct its name`: {"Size": "1"},

		`column "Size": the record has it as "SIZE", "size": keep one`:          {"size": "1", "SIZE": "2"},
		`column "Size": "big" is not a number: give one such as 1234.5`:         {"Size": "big"},
		`column "Size": "1,234" is not a number: give one such as 1234.5`:       {"Size": "1,234"},
		`column "Size": "inf" is past the limit of ±1e+100: rescale the column`: {"Size": "inf"},
	} {
		_, err := shops.RowOf(record)
		var fault *dataset.Error
		if !errors.As(err, &fault) {
			t.Fatalf("%v gave %v", record, err)
		}
		printed(t, fault, want)
	}
}

func TestOneKeyDoesNotServeTwoColumns(t *testing.T) {
	if row, err := named("a", "A").RowOf(map[string]string{"a": "1"}); err == nil {
		t.Errorf("got %v", row)
	}
}
