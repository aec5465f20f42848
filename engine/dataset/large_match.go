package dataset

// Match is [Dataset.Match] for the columns alone: labels keep their spelling.
// The result shares l's rows, and needs no closing.
func (l *Large) Match(schema Schema) (matched *Large, err error) {
	if l.view != nil {
		if matched, err = l.view.source.Match(schema); err != nil {
			return nil, err
		}
		return matched.changed(l.view.change), nil
	}
	schema.Classes = nil
	matched = l.borrow()
	if matched.outline, err = l.outline.Match(schema); err != nil {
		return nil, err
	}
	// Other parts are matched to the outline as they are handed out.
	matched.outline.schema.Unnamed = l.outline.schema.Unnamed || schema.Unnamed
	if whole := l.Whole(); whole != nil {
		whole, err = whole.Match(schema)
		matched.share.held = []*Dataset{whole}
	}
	return matched, err
}
