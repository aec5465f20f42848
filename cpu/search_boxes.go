package cpu

import (
	"context"

	"github.com/topolearn/topolearn/cpu/internal/boxes"
)

// boxSearch is for rows of a few columns. It sorts them once into small boxes,
// and on each pass lists the few units that can win anywhere in each box.
type boxSearch struct {
	session *mapSession
	tree    *boxes.Tree
	listed  int
}

func newBoxSearch(ctx context.Context, s *mapSession) (*boxSearch, error) {
	chunk, err := s.Source.Chunk(0)
	if err != nil {
		return nil, err
	}
	b := &boxSearch{session: s, tree: boxes.New(s.floatsOf(s.spaced(chunk, boxes.SampleRows(s.Rows))), s.Columns, s.Rows)}
	for done := 0; done < s.Rows; done += chunk.Rows {
		if chunk, err = s.Source.Chunk(done); err != nil {
			return nil, err
		}
		if err := b.tree.Add(ctx, s.threads, s.floatsOf(chunk)); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *boxSearch) prepare(ctx context.Context) error {
	if s := b.session; b.listed != s.version {
		if err := b.tree.List(ctx, s.threads, s.prototypes); err != nil {
			return err
		}
		b.listed = s.version
	}
	return nil
}

func (*boxSearch) blockRows() int { return 2048 }

func (b *boxSearch) find(rows *block) {
	b.tree.Find(rows.winners, rows.at, rows.tiles())
}
