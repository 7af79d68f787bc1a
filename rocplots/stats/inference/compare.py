"""From a study, or from results, to the comparison of its curves."""

from typing import Any, Unpack

from rocplots.inputs import (
    DataArguments,
    DataOptions,
    InputError,
    check_level,
    check_no_rows,
    is_multiclass,
    is_multilabel,
    read_multiclass,
    read_multilabel,
    read_study,
    setting,
    takes,
)
from rocplots.inputs.follow_up import is_timed
from rocplots.inputs.training import check_disjoint_cases
from rocplots.stats.combination.combination import read_combined
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.discrimination.average import Average
from rocplots.stats.discrimination.curve import ROC, Range
from rocplots.stats.discrimination.multiclass import AverageName, ClassROCs, MulticlassROC
from rocplots.stats.discrimination.multilabel import MultilabelROC
from rocplots.stats.inference.bootstrap import Seed, fixed_seed
from rocplots.stats.inference.comparison import Adjustment, Comparison
from rocplots.stats.repeats.mean_curve import curve_of
from rocplots.stats.results import named_results


@takes(DataArguments)
def compare(
    y_true: Any,
    y_score: Any = None,
    method: AreaMethod = "auto",
    *,
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    fpr: Range | None = None,
    tpr: Range | None = None,
    standardize: bool = False,
    classes: Any = None,
    average: AverageName | None = None,
    compare: Any = "all",
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    combine: Any = None,
    train: Any = None,
    **options: Unpack[DataOptions],
) -> Comparison:
    """Compare the AUCs of several models (paired) or groups (unpaired).

    Parameters
    ----------
    y_true : array-like, column name, mapping of cohort to either, or results
        Or, with no `y_score`, a mapping of name to `ROC` or to `MulticlassROC`.
    y_score : mapping of name to scores, data frame, or column names
        With ``by=``, one model is enough. Multiclass and multilabel models are a mapping of
        name to matrix.
    method : {"auto", "delong", "bootstrap"}
        ``"auto"`` is DeLong's test: as in pROC for paired curves with 30 cases in each class, with
        a t quantile for fewer, and on the logit scale if unpaired. Three or more paired curves
        get its F test, or the ANOVA-type statistic for fewer cases. The others are pROC's tests.
        Runs get Obuchowski and Rockette's test on that covariance, and folds always get Nadeau and
        Bengio's.
    level : float
    n_boot, rng
        The number of resamples and their seed, for the bootstrap.
    fpr, tpr, standardize
        Compare partial AUCs, as in `ROC.partial_auc`.
    classes : sequence, optional
        For multiclass models, the label of each column.
    average : {"macro", "micro", "weighted", "one_vs_one"}, optional
        For multiclass models, the average to compare. The default is ``"macro"``.
    compare : "all", a name, a pair of names or a list of pairs
        ``"all"`` is every pair of models within each group, or of groups if there is one model.
        One name gives each other curve minus that one. A name is a curve's, a model's or a group's.
    adjust : "holm" or None
        How `p_adjusted` allows for the number of pairs.
    paired : bool, optional
        Whether the curves are of the same cases in the same order. By default their IDs say.
        It is needed for separate results that have no IDs, and the same labels.
    combine, train
        Further models, as in `rocplots.plot_roc`. Where one is fitted, it is compared with the
        markers that it holds by the likelihood ratio.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    Comparison

    References
    ----------
    DeLong et al. 1988, Biometrics 44:837–845. Obuchowski 1997, Biometrics 53:567–578.
    Brunner and Munzel 2000, Biom J 42:17–25.
    Krishnamoorthy and Yu 2004, Stat Probab Lett 66:161–169.
    Welch 1947, Biometrika 34:28–35. Welch 1951, Biometrika 38:330–336.
    Holm 1979, Scand J Stat 6:65–70. Nadeau and Bengio 2003, Mach Learn 52:239–281.
    Obuchowski and Rockette 1995, Commun Stat Simul Comput 24:285–308.

    Examples
    --------
    >>> models = {"new": [1, 2, 5, 4, 6, 7], "old": [1, 4, 6, 2, 5, 7]}
    >>> pair = compare([0, 0, 0, 1, 1, 1], models, method="delong").pair("new", "old")
    >>> round(pair.difference, 3), round(pair.p_value, 3)
    (0.222, 0.157)
    """
    given, curves = DataArguments(**options), y_true
    if train is not None and combine is None:
        raise InputError(f"{setting('train')} says where {setting('combine')} is fitted. Add that.")
    if combine is not None:
        how = check_level(level), (n_boot, fixed_seed(rng))
        joined = read_combined(y_true, y_score, given, combine, train, how)
        check_disjoint_cases(joined.values(), train, paired)
        curves = {name: curve_of(sample) for name, sample in joined.items()}
    elif y_score is None:
        check_no_rows(given, classes=classes)
        curves = named_results(y_true, ROC | Average | MulticlassROC | MultilabelROC)
    elif is_timed(y_true, given):
        curves = {n: curve_of(each) for n, each in read_study(y_true, y_score, given).items()}
    elif is_multilabel(y_true, given):
        labelled = read_multilabel(y_true, y_score, classes, given)
        curves = {name: MultilabelROC(sample) for name, sample in labelled.items()}
    elif is_multiclass(y_true, y_score, classes, given):
        samples = read_multiclass(y_true, y_score, classes, given)
        curves = {name: MulticlassROC(sample) for name, sample in samples.items()}
    else:
        curves = {
            name: curve_of(sample) for name, sample in read_study(y_true, y_score, given).items()
        }
    if all(isinstance(curve, ClassROCs) for curve in curves.values()):
        curves = {name: curve.average(average or "macro") for name, curve in curves.items()}
    elif average is not None:
        raise InputError(
            f"{setting('average')} is for multiclass models, and these are binary. Leave it out."
        )
    chosen = {"compare": compare, "adjust": adjust, "paired": paired}
    return Comparison(curves, method, level, n_boot, rng, fpr, tpr, standardize, **chosen)
