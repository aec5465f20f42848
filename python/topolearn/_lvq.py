from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._map import Map
from topolearn._supervised import Classifier


@dataclass(repr=False, eq=False)
class LVQ(Map, Classifier):
    """Learning vector quantisation: labelled prototypes, trained to classify.

    Parameters
    ----------
    n_units : int
        The prototypes, which are shared evenly among the classes. By default there are up to ten for each.
    rule : "glvq" or "lvq1"
    epochs : int
        The passes over the rows; 20 by default.
    """

    n_units: int | None = None
    _: KW_ONLY
    rule: str = "glvq"
    epochs: int | None = None

    _kind: ClassVar[str] = "lvq"
    _words: ClassVar[Mapping[str, str]] = {r"classes: ask for (\d+)": r"classes: give n_units=\1"}

    def _config(self) -> Json:
        return super()._config() | {
            "units": settings.whole("n_units", self.n_units),
            "rule": settings.word("rule", self.rule),
            "epochs": settings.epochs("epochs", self.epochs),
        }

    def _parameters_of(self, saved: Json) -> Json:
        own = {"n_units": saved["units"], "rule": saved["rule"], "epochs": max(0, saved["epochs"])}
        return super()._parameters_of(saved) | own
