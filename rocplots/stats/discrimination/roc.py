"""From labels and scores to a curve: of one set of scores, of runs, or of folds."""

from typing import Any, Unpack, cast

from rocplots.inputs import (
    DataArguments,
    DataOptions,
    only_sample,
    read_study,
    require_folds,
    takes,
)
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.repeats.mean_curve import CrossValidatedROC, curve_of
from rocplots.stats.survival.curve import HorizonROC


@takes(DataArguments)
def roc(
    y_true: Any, y_score: Any, *, drop_intermediate: bool = False, **options: Unpack[DataOptions]
) -> ROC:
    """Return the ROC curve of one model.

    Parameters
    ----------
    y_true : array-like or column name
        The true labels.
    y_score : array-like, column name or fitted classifier
        The scores. A case is positive when its score is at least the threshold.
    drop_intermediate : bool
        Whether the arrays leave out vertices that lie on a straight line.
    data : data frame, lazy frame or dict, optional
        Where column names are looked up. The engine of a lazy frame counts its rows.
    pos_label : label, optional
        The positive class. It may be left out for {0, 1}, {-1, 1} and booleans.
    direction : {"higher", "lower"} or mapping
        Which scores indicate the positive class, for all models or by model name.
    nan_policy : {"raise", "omit"}
        Whether a missing value is an error, or drops its row for all models.
    sample_weight, counts : array-like or column name, optional
        Sampling weights, of which only the ratios matter; and how many cases each row stands for.
    cluster, case : array-like or column name, optional
        The ID of the rows that are not independent, such as one patient's; and each row's own ID.
        Curves that share IDs are compared paired.
    by : array-like, column name, or a list of names, optional
        Splits the rows into groups, each with its own curve. Several columns are crossed.
    model : array-like or column name, optional
        Each row's model, in a long frame. `case` then pairs the models.
    run : array-like or column name, optional
        Each row's seed or repeat. The curve is their mean, and with `case` its interval allows for
        both runs and cases.
    col, row : array-like or column name, optional
        Split the rows into the columns and rows of a grid of panels. ``"model"`` and ``"group"``
        also serve.
    order : list, optional
        Names of models, groups and panels, in the order in which to show them.
    folds : array-like or column name, optional
        For out-of-fold scores, the fold in which each row was held out.
    cv : int or scikit-learn splitter, optional
        For a classifier, whose copies are then fitted on `X` for each split.
    X : array, data frame or column names, optional
        The features, when `y_score` is a scikit-learn classifier.
    time : array-like or column name, optional
        Follow-up times, for a censored outcome. `y_true` is then the status: `pos_label` is the
        event, and any value besides that and `censored` a competing event.
    horizon : time, list or mapping, optional
        The times to judge at. A mapping names them, or gives each model its own.
    censored : "auto", label, list of labels or None
        The statuses that mean censored, or None if nobody is. By default 0, or 1 if the event is 0.
    auc_error : float
        The most that an AUC may move, where a lazy frame's engine has to count its scores in bins.
    n_jobs : int, optional
        The most threads. By default one for each core, up to 8, and one in a worker of joblib.

    Returns
    -------
    ROC
        With runs a `MeanROC`, and with folds a `CrossValidatedROC`. With `time` a
        `HorizonROC` or, for several horizons, a dict of them by time.

    Examples
    --------
    >>> curve = roc([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> curve
    ROC('Model', auc=0.8889, n_pos=3, n_neg=3)
    >>> curve.best("f1").threshold
    0.4
    """
    samples = read_study(y_true, y_score, DataArguments(**options))
    by_time = {sample.horizon: sample for sample in samples.values()}
    if len(by_time) == len(samples) > 1:
        return cast(ROC, {time: HorizonROC(s, drop_intermediate) for time, s in by_time.items()})
    sample = only_sample(samples, "Pass one, or use rocplots.stats.compare.")
    kind = HorizonROC if sample.is_timed else ROC
    return curve_of(sample) if sample.is_repeated else kind(sample, drop_intermediate)


@takes(DataArguments)
def cv_roc(y_true: Any, y_score: Any, **options: Unpack[DataOptions]) -> CrossValidatedROC:
    """Return the ROC curve of each cross-validation fold, and their mean.

    Parameters
    ----------
    y_true : array-like or column name
    y_score : array-like, column name, scikit-learn classifier, or a result of ``cross_validate``
        Out-of-fold scores with `folds`; or a classifier, whose copies are fitted on `X`, by default
        in five stratified folds; or what ``cross_validate`` returned, with its `X`.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    CrossValidatedROC

    References
    ----------
    Nadeau and Bengio 2003, Mach Learn 52:239–281. LeDell et al. 2015, Electron J Stat 9:1583–1607.

    Examples
    --------
    >>> cv_roc([0, 0, 1, 0, 1, 1], [1, 3, 2, 1, 2, 4], folds=list("aaabbb")).auc
    0.75
    """
    given = DataArguments(**options)
    require_folds(y_score, given)
    return CrossValidatedROC(only_sample(read_study(y_true, y_score, given)))
