// Command smnnpaper repeats the experiments of the SMNN paper's authors, as their
// repository Cimagroup/TrainableSMNN describes them, and prints Markdown.
//
//	go run ./bench/smnnpaper
//
// Every fourth row is held out. The points are drawn afresh, so figures compare
// with the authors' only roughly.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/demodata"
)

const draws = 5

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// experiment is a data set, drawn by a seed, with the sizes of net to try on it.
type experiment struct {
	name   string
	draw   func(seed uint64) (*dataset.Dataset, error)
	kappas []float64
}

func experiments() []experiment {
	all := []experiment{{"two spirals", spirals, []float64{5, 10, 50}}}
	for width := 2; width <= 5; width++ {
		draw := func(seed uint64) (*dataset.Dataset, error) { return synthetic(seed, width) }
		all = append(all, experiment{fmt.Sprintf("synthetic, %d-D", width), draw, []float64{5, 10, 50, 100}})
	}
	return append(all, experiment{"iris", flowers, []float64{100}})
}

func run(ctx context.Context, w io.Writer) error {
	lines := []string{"| Data | κ | Vertices | `paper` accuracy | Log loss | `local` accuracy | Log loss |", "| --- | --- | --- | --- | --- | --- | --- |"}
	for _, e := range experiments() {
		for _, kappa := range e.kappas {
			paper, err := e.measure(ctx, smnn.Paper, kappa)
			if err != nil {
				return err
			}
			local, err := e.measure(ctx, smnn.Local, kappa)
			if err != nil {
				return err
			}
			lines = append(lines, fmt.Sprintf("| %s | %g | %.0f | %.3f | %.3f | %.3f | %.3f |", e.name, kappa, paper.vertices, paper.accuracy, paper.loss, local.accuracy, local.loss))
		}
	}
	explanation, err := explainAFlower(ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n\n%s\n", strings.Join(lines, "\n"), strings.Join(explanation, "\n"))
	return err
}

type result struct{ vertices, accuracy, loss float64 }

// measure averages over the draws. The support is a net of spacing R/κ.
func (e experiment) measure(ctx context.Context, method smnn.Method, kappa float64) (mean result, err error) {
	for seed := range uint64(draws) {
		train, test, err := holdOut(e.draw(seed))
		if err != nil {
			return mean, err
		}
		m, err := smnn.Fit(ctx, train, smnn.Config{
			Method: method, Seed: seed, Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
			Support: smnn.Support{Rule: smnn.SupportNet, Epsilon: authorsRadius(train) / kappa},
		})
		if err != nil {
			return mean, err
		}
		scores, err := m.Evaluate(ctx, test, nil)
		if err != nil {
			return mean, err
		}
		mean = result{mean.vertices + float64(m.Vertices())/draws, mean.accuracy + scores.Accuracy/draws, mean.loss + *scores.LogLoss/draws}
	}
	return mean, nil
}

// authorsRadius is a half more than the farthest row's distance from the centroid.
func authorsRadius(data *dataset.Dataset) float64 {
	squares := make([]float64, data.Len())
	for j := range data.Schema().Columns {
		mean := 0.0
		for i := range squares {
			mean += data.Row(nil, i)[j] / float64(data.Len())
		}
		for i := range squares {
			squares[i] += math.Pow(data.Row(nil, i)[j]-mean, 2)
		}
	}
	return math.Sqrt(slices.Max(squares)) + 0.5
}

func holdOut(data *dataset.Dataset, err error) (train, test *dataset.Dataset, _ error) {
	if err != nil {
		return nil, nil, err
	}
	var rows [2][]int
	for i := range data.Len() {
		rows[i%4/3] = append(rows[i%4/3], i)
	}
	if train, err = data.Subset(rows[0]); err != nil {
		return nil, nil, err
	}
	test, err = data.Subset(rows[1])
	return train, test, err
}

func explainAFlower(ctx context.Context) ([]string, error) {
	const flower = 127
	iris, err := demodata.Iris()
	train, _, err := holdOut(iris, err)
	if err != nil {
		return nil, err
	}
	m, err := smnn.Fit(ctx, train, smnn.Config{Method: smnn.Paper})
	if err != nil {
		return nil, err
	}
	e, err := m.Explain(iris.Row(nil, flower))
	if err != nil {
		return nil, err
	}
	lines := []string{
		fmt.Sprintf("Held-out iris row %d, a %s, is called %s with a probability of %.2f:\n", flower, iris.Label(flower), e.Label, e.Probabilities[e.Class]),
		"| Row | Label | Coordinate | " + strings.Join(m.Classes(), " | ") + " |", "| --- | --- | --- | --- | --- | --- |",
	}
	for _, v := range e.Vertices {
		lines = append(lines, fmt.Sprintf("| %d | %s | %.3f | %+.3f | %+.3f | %+.3f |", v.Row, v.Label, v.Coordinate, v.Contribution[0], v.Contribution[1], v.Contribution[2]))
	}
	return lines, nil
}
