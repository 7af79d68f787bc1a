"""A method's record as words that can follow "computed by"."""

from collections.abc import Mapping
from itertools import groupby

from rocplots.draw import Wording
from rocplots.publish.prose.naming import series, whose
from rocplots.publish.prose.statements import cite
from rocplots.references import Reference
from rocplots.stats import Method

NAMES = {
    "between-fold variance": "the variance between folds",
    "bootstrap": "the bootstrap",
    "Campbell fixed-width": "Campbell's fixed-width method",
    "cluster bootstrap": "the cluster bootstrap",
    "corrected resampled t test": "the corrected resampled t test",
    "delta method": "the delta method",
    "DeLong": "DeLong's method",
    "Holm": "Holm's method",
    "Huang score": "Huang's score method",
    "influence function": "the influence function",
    "jackknife": "the jackknife",
    "LeDell": "LeDell's method",
    "likelihood ratio": "the likelihood-ratio test",
    "McNemar": "McNemar's test without a continuity correction",
    "MOVER-Wilson": "the method of variance estimates recovery on Wilson's limits",
    "Nadeau-Bengio": "Nadeau and Bengio's corrected variance of the folds",
    "Newcombe score": "Newcombe's score method",
    "Obuchowski": "Obuchowski's method for clustered data",
    "Obuchowski-Rockette": "the Obuchowski-Rockette method",
    "PropImp-Wilson": "propagating the imprecision of Wilson's limits",
    "restricted cubic spline": "a restricted cubic spline",
    "robust Wald": "Wald's method on the sandwich variance",
    "Wald": "Wald's method",
    "weighted DeLong": "DeLong's method under sampling weights",
    "Wilson": "Wilson's method",
    "Wilson square-and-add": "squaring and adding Wilson's limits",
}
_DETAILS = {
    "ANOVA-type statistic": "with the ANOVA-type statistic",
    "bootstrap": "by the bootstrap",
    "chi-square": "with a chi-square test",
    "cluster bootstrap": "by the cluster bootstrap",
    "each case counted once": (
        "counting each case once however often it was tested, a rule of the software's own"
    ),
    "F test": "with an F test",
    "for the fitted models": "holding the fitted models fixed",
    "Krishnamoorthy-Yu F test": "with Krishnamoorthy and Yu's F test",
    "half a case added to sparse discordant cells": (
        "adding half a case to each discordant cell, for the variance only, where few cases were "
        "reclassified"
    ),
    "logistic with Firth's penalty": "in a logistic regression with Firth's penalty",
    "optimism": "with a refit in each resample",
    "percentile": "with percentile limits",
    "PropImp limits": "with limits that propagate each area's imprecision",
    "smallest Holm p of the pairs": "taking the smallest Holm-adjusted value of the pairs",
    "Smirnov's lower limit": "with the lower limit from inverting the Kolmogorov-Smirnov test",
    "standard error": "with a z test",
    "stratified": "stratified by outcome",
    "Tango's limits": "with Tango's score interval",
    "t quantile": "with a t quantile",
    "t test": "with a t test",
    "the package's own, from 0 unless perfect calibration is rejected": (
        "with the lower limit set to 0 unless a Wald test rejected perfect calibration, a rule of "
        "the software's own"
    ),
    "variance averaged over the repeats": "with the variance averaged over the repeats",
    "Welch's ANOVA": "with Welch's analysis of variance",
    "Welch's t test": "with Welch's t test",
}


def in_words(method: Method, say: Wording) -> str:
    """Such as "DeLong's method on the logit scale, with a t quantile"."""
    scale, _, rest = method.name.partition(" ")
    is_scaled = scale in ("logit", "log")
    name = f"{NAMES[rest]} on the {scale} scale" if is_scaled else NAMES[method.name]
    details = [_detail(each) for each in method.details]
    if n_boot := method.options.get("n_boot"):
        details.append(f"with {say.numbers.count(n_boot)} resamples")
    parts = [name]
    for are_withs, run in groupby(details, lambda each: each.startswith("with ")):
        alike = list(run)
        parts += [f"with {series(each[5:] for each in alike)}"] if are_withs else alike
    return ", ".join(parts)


def _detail(detail: str) -> str:
    return _DETAILS.get(detail, f"with the {detail}" if detail.endswith("covariance") else detail)


def methods_in_words(used: Mapping[str, Method], say: Wording) -> tuple[str, tuple[Reference, ...]]:
    """The method of most curves with its citation, and then any that others needed."""
    users: dict[str, list[str]] = {}
    for name, method in used.items():
        users.setdefault(in_words(method, say), []).append(name)
    plain = min(
        users, key=lambda words: (not all(w.startswith(words) for w in users), -len(users[words]))
    )
    cited = dict.fromkeys(used[users[plain][0]].references)
    text = plain + cite(list(cited))
    for words, names in users.items():
        more = [work for work in used[names[0]].references if work not in cited]
        cited |= dict.fromkeys(more)
        if words.startswith(plain + ", "):
            text += f",{whose(names)} {words.removeprefix(plain + ', ')}{cite(more)}"
        elif words != plain:
            text += f", but{whose(names)} by {words}{cite(more)}"
    return text, tuple(cited)
