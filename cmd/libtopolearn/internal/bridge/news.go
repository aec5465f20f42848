package bridge

import "sync"

// news is what a job has to say besides its result. Goroutines may share it.
type news struct {
	mutex    sync.Mutex
	notices  []string
	progress progress
}

type progress struct {
	Step  string `json:"step"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

func (n *news) notice(text string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.notices = append(n.notices, text)
}

func (n *news) allNotices() []string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return append([]string{}, n.notices...)
}

func (n *news) step(name string, done, total int) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.progress = progress{name, done, total}
}

func (n *news) latest() progress {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.progress
}
