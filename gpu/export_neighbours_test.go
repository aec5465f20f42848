//go:build gpu && cgo

package gpu

import "github.com/topolearn/topolearn/engine/backend"

// ClearGroupLists fills a session's lists with -1, so that ListedGroups can count what a search adds.
func ClearGroupLists(session backend.NeighbourSession) error {
	s := session.(*neighbourSession)
	s.lists.Fill(s.queue, s.lists.Len(), minusOne)
	return s.queue.Wait()
}

// ListedGroups returns how many groups the screen left for the queries of one launch.
func ListedGroups(session backend.NeighbourSession) (listed int, err error) {
	s := session.(*neighbourSession)
	lists := make([]int32, s.lists.Len())
	s.lists.Read(s.queue, lists)
	for _, group := range lists {
		if group >= 0 {
			listed++
		}
	}
	return listed, s.queue.Wait()
}
