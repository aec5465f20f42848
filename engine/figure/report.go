package figure

import (
	"bytes"
	"context"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// ReportOptions says what [Report] shows.
type ReportOptions struct {
	// Data, if set, is scored, and a sample of its rows can be explored.
	Data *dataset.Dataset
	// HeldOut has the page say that no row of Data trained the model.
	HeldOut bool
	// ModelFile, if set, is the model's file in the commands that the page shows.
	ModelFile string
	// Redact makes a page with no file's name, and no id, label or value of a single
	// row: whatever fewer than five rows stand behind is blank. Each row of Data then counts once.
	Redact bool
	// Backend is the CPU if nil.
	Backend backend.Backend
}

// Report writes one HTML page that needs no other file and makes no request.
// It holds a few megabytes of rows at most, and says which.
func Report(ctx context.Context, w io.Writer, model Model, options ReportOptions) (err error) {
	r := &report{Checksum: model.Checksum()}
	if options.Redact && options.Data != nil {
		// With its weight, one heavy row would pass for five, and stand alone behind a count or a score.
		options.Data, err = options.Data.WithRowWeights(nil)
		if err != nil {
			return err
		}
	}
	switch model := unwrapped(model).(type) {
	case *stm.Model:
		err = r.describeMap(ctx, model, options)
	case *smnn.Model:
		err = r.describeNetwork(ctx, model, options)
	default:
		err = errUnknownModel(model)
	}
	if err != nil {
		return err
	}
	return r.write(w)
}

// report is what page/page.html shows.
type report struct {
	Title, Checksum string
	// Redacted is the sentences that say what is left out; nil for a whole page.
	Redacted []string
	// Data, Settings and Scores are sentences. Sampled says which rows the page holds.
	Data, Settings, Scores []string
	Sampled                string
	// Warning, if any, is why the scores may mislead.
	Warning    string
	ScoreTable *scoreTable
	Importance *importanceTable
	// ScorePictures stand with the scores, and Pictures with the settings.
	ScorePictures, Pictures []embeddedPicture
	// Clusters is nil unless the model has segments, or is k-means.
	Clusters *clusterSection
	// Map or Network is what the script works on. A redacted network has neither.
	Map     *mapPage
	Network *networkPage

	Style  template.CSS
	Script template.JS
	Policy string
}

type embeddedPicture struct {
	Source      template.URL
	Description string
	Width       int
	Height      int
}

// embed adds a picture of the model, unless that is nil.
func (r *report) embed(picture *Picture, format Format) error {
	return embedIn(&r.Pictures, picture, format)
}

// embedScores adds a picture of the scores, unless that is nil.
func (r *report) embedScores(picture *Picture, format Format) error {
	return embedIn(&r.ScorePictures, picture, format)
}

func embedIn(pictures *[]embeddedPicture, picture *Picture, format Format) error {
	if picture == nil {
		return nil
	}
	var file bytes.Buffer
	if err := picture.Write(&file, format); err != nil {
		return err
	}
	source := "data:image/" + map[Format]string{PNG: "png", SVG: "svg+xml"}[format] + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes())
	const zoom = 1.15
	*pictures = append(*pictures, embeddedPicture{template.URL(source), picture.description, int(zoom * picture.whole.width), int(zoom * picture.whole.height)})
	return nil
}
