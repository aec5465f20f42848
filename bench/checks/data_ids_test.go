//go:build release

package checks

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

func TestPublishedFilesLoseTheirIDsAndNoRow(t *testing.T) {
	for _, c := range []struct {
		name, id string
		rows     int
	}{
		{"files/glass.data", "x1", 214}, {"files/Mall_Customers.csv", "CustomerID", 200}, {"files/marketing_campaign.csv", "ID", 2240},
		{"files/Raisin_Dataset.xlsx", "", 900}, {"tables/shuttle.csv.gz", "", 58_000}, {"tables/digits.csv", "", 1797},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, err := read.File(publicFile(t, c.name), read.Options{Missing: dataset.MissingMean})
			if err != nil {
				t.Fatal(err)
			}
			schema := data.Schema()
			if schema.IDColumn != c.id || slices.Contains(schema.Names(), c.id) || data.Len() != c.rows {
				t.Errorf("got %d rows of %q with the id %q, want %d with the id %q", data.Len(), schema.Names(), schema.IDColumn, c.rows, c.id)
			}
		})
	}
}
