"""Matches the columns of later rows with those that trained a model."""

from dataclasses import dataclass, replace

from topolearn._rows import Rows


@dataclass(frozen=True)
class TrainingColumns:
    """The columns of the X that a model was fitted on."""

    # What the engine calls them.
    names: list[str]
    # Whether those names are the user's own.
    named: bool
    # Whether X was a frame. One that is not named had the labels 0, 1, 2 and so on.
    from_frame: bool
    # Whether the engine knows of every column, and so can match a matrix by position.
    takes_matrix: bool

    def match(self, rows: Rows, estimator: str) -> Rows:
        """Columns match by name or label if both sides have them, and else by position."""
        if self.named and rows.names is not None:
            return rows
        if self.named and rows.labels is not None and set(self.names) <= set(rows.labels):
            return rows.named(rows.labels)
        width = len(self.names)
        if rows.width != width:
            raise ValueError(f"X has {rows.width} features, but {estimator} is expecting {width} features as input")
        if rows.matrix is not None and self.takes_matrix:
            return rows
        if self.from_frame and not self.named:
            rows = _in_order_of_labels(rows)
        return rows.named(self.names)


def _in_order_of_labels(rows: Rows) -> Rows:
    """Puts a frame's columns back in order, if their labels are 0, 1, 2 and so on in any other."""
    by_label = dict(zip(rows.labels or [], rows.columns, strict=False))
    labels = [str(position) for position in range(rows.width)]
    if by_label.keys() != set(labels):
        return rows
    return replace(rows, columns=[by_label[label] for label in labels], labels=labels)
