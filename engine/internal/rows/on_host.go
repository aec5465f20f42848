package rows

// OnHost returns the same rows, to be searched on the CPU. That suits a few short
// searches, for each of which a card would have to be sent the rows again.
func (t *Table) OnHost() (*Table, error) {
	host, err := t.Host()
	if err != nil {
		return nil, err
	}
	other := *t
	other.Backend = host
	return &other, nil
}
