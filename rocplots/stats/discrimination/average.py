"""An average of ROC curves over classes or labels."""

from abc import abstractmethod
from functools import cached_property

from rocplots.inputs import Array, InputError
from rocplots.stats.discrimination.area import Area, AreaMethod
from rocplots.stats.discrimination.curve import Range
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.results import Immutable, Interval


class AverageArea(Area):
    """An area that depends on each row through several cells of the score matrix."""

    thin = 0

    @abstractmethod
    def curve(self) -> tuple[Array, Array]:
        """Return the FPR and TPR of a curve that has this area."""


class Average(Immutable):
    """An average over classes. The area under `fpr` and `tpr` is `auc`.

    Attributes
    ----------
    name : str
    auc : float
    fpr, tpr : ndarray
    """

    def __init__(self, name: str, area: AverageArea) -> None:
        self.name, self.auc, self._area, self.sample = name, area.value, area, area.sample

    @cached_property
    def _curve(self) -> tuple[Array, Array]:
        return self._area.curve()

    @property
    def fpr(self) -> Array:
        """The FPR of each vertex. It repeats where the curve steps up."""
        return self._curve[0]

    @property
    def tpr(self) -> Array:
        """The TPR of each vertex."""
        return self._curve[1]

    def auc_interval(
        self, method: AreaMethod = "auto", level: float = 0.95, n_boot: int = 2000, rng: Seed = 0
    ) -> Interval:
        """Return the AUC with limits, as `ROC.auc_interval` does, with rows as the units.

        Parameters
        ----------
        method, level, n_boot, rng
            As in `ROC.auc_interval`.

        Returns
        -------
        Interval

        References
        ----------
        DeLong et al. 1988, Biometrics 44:837–845.
        """
        return self._area.interval(method, level, n_boot, rng)

    def area(
        self, fpr: Range | None = None, tpr: Range | None = None, standardize: bool = False
    ) -> Area:
        """Return the area as the object that intervals and tests work on.

        Parameters
        ----------
        fpr, tpr, standardize
            Refused, as partial areas are for binary labels.

        Returns
        -------
        Area
        """
        if fpr is not None or tpr is not None or standardize:
            raise InputError("Partial AUCs are for binary labels. Leave out fpr, tpr, standardize.")
        return self._area

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, auc={self.auc:.4g})"
