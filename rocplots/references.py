"""The works that methods cite."""

import re
from typing import Literal, NamedTuple

_AUTHOR_PATTERN = re.compile(r"(?P<surname>.+) (?P<initials>[A-Z]+)(?: (?P<suffix>Jr|Sr))?")


class _Author(NamedTuple):
    surname: str
    initials: str
    suffix: str | None

    def to_bibtex(self) -> str:
        given_names = " ".join(f"{initial}." for initial in self.initials)
        return ", ".join(filter(None, [self.surname, self.suffix, given_names]))


def _parse_authors(authors: str) -> list[_Author]:
    """Parse a Vancouver author list, such as ``"Harrell FE Jr, Lee KL"``."""
    matches = map(_AUTHOR_PATTERN.fullmatch, authors.split(", "))
    return [_Author(*match.groups()) for match in matches]  # type: ignore[union-attr]


class Reference(NamedTuple):
    """A published work. ``str(reference)`` gives it in the Vancouver style.

    `source` is the journal, the publisher or the proceedings, according to `entry_type`.
    """

    authors: str
    year: int
    title: str
    source: str
    pages: str = ""
    doi: str = ""
    entry_type: Literal["article", "book", "inproceedings"] = "article"

    @property
    def label(self) -> str:
        """The work as cited in running text, such as ``"DeLong et al. 1988"``."""
        first, *others = (author.surname for author in _parse_authors(self.authors))
        rest = " et al." if len(others) > 1 else "".join(f" and {name}" for name in others)
        return f"{first}{rest} {self.year}"

    @property
    def bibtex(self) -> str:
        """The work as a BibTeX entry, whose key is as in ``delong1988``."""
        authors = _parse_authors(self.authors)
        volume, _, pages = self.pages.rpartition(":")
        source_field = {"article": "journal", "book": "publisher", "inproceedings": "booktitle"}
        fields = {
            "author": " and ".join(author.to_bibtex() for author in authors),
            "title": f"{{{self.title}}}",
            source_field[self.entry_type]: self.source.replace("&", r"\&"),
            "volume": volume,
            "pages": pages.replace("–", "--"),
            "year": self.year,
            "doi": self.doi,
        }
        key = "".join(filter(str.isalpha, authors[0].surname)).lower() + str(self.year)
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{self.entry_type}{{{key},\n{lines}}}"

    def __str__(self) -> str:
        publication = {
            "article": f"{self.source} {self.year};{self.pages}",
            "book": f"{self.source}; {self.year}",
            "inproceedings": f"In: {self.source}; {self.year}. p. {self.pages}",
        }[self.entry_type]
        citation = f"{self.authors}. {self.title}. {publication}."
        return f"{citation} doi:{self.doi}" if self.doi else citation


# fmt: off
AGRESTI_MIN = Reference(
    "Agresti A, Min Y", 2005, "Simple improved confidence intervals for comparing matched "
    "proportions", "Stat Med", "24:729–740")
AUSTIN_STEYERBERG = Reference(
    "Austin PC, Steyerberg EW", 2019, "The Integrated Calibration Index (ICI) and related metrics "
    "for quantifying the calibration of logistic regression models", "Stat Med", "38:4051–4065",
    "10.1002/sim.8281")
AUSTIN_HARRELL = Reference(
    "Austin PC, Harrell FE Jr, van Klaveren D", 2020, "Graphical calibration curves and the "
    "integrated calibration index (ICI) for survival models", "Stat Med", "39:2714–2742",
    "10.1002/sim.8570")
BINDER = Reference(
    "Binder DA", 1983, "On the variances of asymptotically normal estimators from complex surveys",
    "Int Stat Rev", "51:279–292", "10.2307/1402588")
BLANCHE = Reference(
    "Blanche P, Dartigues JF, Jacqmin-Gadda H", 2013, "Estimating and comparing time-dependent "
    "areas under receiver operating characteristic curves for censored event times with competing "
    "risks", "Stat Med", "32:5381–5397", "10.1002/sim.5958")
BLANCHE_HOLT = Reference(
    "Blanche PF, Holt A, Scheike T", 2023, "On logistic regression with right censored data, with "
    "or without competing risks, and its use for estimating treatment effects",
    "Lifetime Data Anal", "29:441–482")
BRADLEY = Reference(
    "Bradley AA, Schwartz SS, Hashino T", 2008, "Sampling uncertainty and confidence intervals for "
    "the Brier score and Brier skill score", "Weather Forecast", "23:992–1006")
BRUNNER_MUNZEL = Reference(
    "Brunner E, Munzel U", 2000, "The nonparametric Behrens-Fisher problem: asymptotic theory and "
    "a small-sample approximation", "Biom J", "42:17–25")
BRUNNER_MUNZEL_PURI = Reference(
    "Brunner E, Munzel U, Puri ML", 2002, "The multivariate nonparametric Behrens-Fisher problem",
    "J Stat Plan Inference", "108:37–53")
CAMPBELL = Reference(
    "Campbell G", 1994, "Advances in statistical methodology for the evaluation of diagnostic and "
    "laboratory tests", "Stat Med", "13:499–508")
COX = Reference(
    "Cox DR", 1958, "Two further applications of a model for binary regression", "Biometrika",
    "45:562–565", "10.1093/biomet/45.3-4.562")
DEAN_PAGANO = Reference(
    "Dean N, Pagano M", 2015, "Evaluating confidence interval methods for binomial proportions in "
    "clustered surveys", "J Surv Stat Methodol", "3:484–503", "10.1093/jssam/smv024")
DELONG = Reference(
    "DeLong ER, DeLong DM, Clarke-Pearson DL", 1988, "Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach", "Biometrics",
    "44:837–845", "10.2307/2531595")
DEMLER = Reference(
    "Demler OV, Pencina MJ, D'Agostino RB Sr", 2012, "Misuse of DeLong test to compare AUCs for "
    "nested models", "Stat Med", "31:2577–2587", "10.1002/sim.5328")
DODD_PEPE = Reference(
    "Dodd LE, Pepe MS", 2003, "Partial AUC estimation and regression", "Biometrics", "59:614–623")
DONNER_ZOU = Reference(
    "Donner A, Zou GY", 2012, "Closed-form confidence intervals for functions of the normal mean "
    "and standard deviation", "Stat Methods Med Res", "21:347–359", "10.1177/0962280210383082")
EFRON_TIBSHIRANI = Reference(
    "Efron B, Tibshirani RJ", 1993, "An Introduction to the Bootstrap", "Chapman & Hall",
    entry_type="book")
FIELD_WELSH = Reference(
    "Field CA, Welsh AH", 2007, "Bootstrapping clustered data", "J R Stat Soc B", "69:369–390",
    "10.1111/j.1467-9868.2007.00593.x")
FIRTH = Reference(
    "Firth D", 1993, "Bias reduction of maximum likelihood estimates", "Biometrika", "80:27–38",
    "10.1093/biomet/80.1.27")
GERDS_SCHUMACHER = Reference(
    "Gerds TA, Schumacher M", 2006, "Consistent estimation of the expected Brier score in general "
    "survival models with right-censored event times", "Biom J", "48:1029–1040",
    "10.1002/bimj.200610301")
HAND_TILL = Reference(
    "Hand DJ, Till RJ", 2001, "A simple generalisation of the area under the ROC curve for "
    "multiple class classification problems", "Mach Learn", "45:171–186", "10.1023/A:1010920819831")
HARRELL = Reference(
    "Harrell FE Jr", 2015, "Regression Modeling Strategies. 2nd ed", "Springer",
    doi="10.1007/978-3-319-19425-7", entry_type="book")
HARRELL_LEE_MARK = Reference(
    "Harrell FE Jr, Lee KL, Mark DB", 1996, "Multivariable prognostic models: issues in developing "
    "models, evaluating assumptions and adequacy, and measuring and reducing errors", "Stat Med",
    "15:361–387")
HILLIS = Reference(
    "Hillis SL", 2014, "A marginal-mean ANOVA approach for analyzing multireader multicase "
    "radiological imaging data", "Stat Med", "33:330–360")
HOLM = Reference(
    "Holm S", 1979, "A simple sequentially rejective multiple test procedure", "Scand J Stat",
    "6:65–70")
HUANG = Reference(
    "Huang Y, Parakati I, Patil DH, Sanda MG", 2023, "Interval estimation for operating "
    "characteristic of continuous biomarkers with controlled sensitivity or specificity",
    "Stat Sin", "33:193–214")
JIANG_ZHAO = Reference(
    "Jiang W, Zhao Y", 2015, "On asymptotic distributions and confidence intervals for LIFT "
    "measures in data mining", "J Am Stat Assoc", "110:1717–1725")
KRISHNAMOORTHY_YU = Reference(
    "Krishnamoorthy K, Yu J", 2004, "Modified Nel and Van der Merwe test for the multivariate "
    "Behrens-Fisher problem", "Stat Probab Lett", "66:161–169", "10.1016/j.spl.2003.10.012")
LEDELL = Reference(
    "LeDell E, Petersen M, van der Laan M", 2015, "Computationally efficient confidence intervals "
    "for cross-validated area under the ROC curve estimates", "Electron J Stat", "9:1583–1607",
    "10.1214/15-EJS1035")
MARSH = Reference(
    "Marsh TL, Janes H, Pepe MS", 2020, "Statistical inference for net benefit measures in "
    "biomarker validation studies", "Biometrics", "76:843–852")
MCNEMAR = Reference(
    "McNemar Q", 1947, "Note on the sampling error of the difference between correlated "
    "proportions or percentages", "Psychometrika", "12:153–157", "10.1007/BF02295996")
MCCLISH = Reference(
    "McClish DK", 1989, "Analyzing a portion of the ROC curve", "Med Decis Making", "9:190–195",
    "10.1177/0272989X8900900307")
NADEAU_BENGIO = Reference(
    "Nadeau C, Bengio Y", 2003, "Inference for the generalization error", "Mach Learn",
    "52:239–281", "10.1023/A:1024068626366")
NEWCOMBE_1998 = Reference(
    "Newcombe RG", 1998, "Interval estimation for the difference between independent proportions: "
    "comparison of eleven methods", "Stat Med", "17:873–890")
NEWCOMBE_2006 = Reference(
    "Newcombe RG", 2006, "Confidence intervals for an effect size measure based on the "
    "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation", "Stat Med", "25:559–573",
    "10.1002/sim.2324")
NEWCOMBE_2011 = Reference(
    "Newcombe RG", 2011, "Propagating imprecision: combining confidence intervals from independent "
    "sources", "Commun Stat Theory Methods", "40:3154–3180")
OBUCHOWSKI = Reference(
    "Obuchowski NA", 1997, "Nonparametric analysis of clustered ROC curve data", "Biometrics",
    "53:567–578", "10.2307/2533958")
OBUCHOWSKI_2004 = Reference(
    "Obuchowski NA, Lieber ML, Wians FH Jr", 2004, "ROC curves in clinical chemistry: uses, "
    "misuses, and possible solutions", "Clin Chem", "50:1118–1125")
OBUCHOWSKI_ROCKETTE = Reference(
    "Obuchowski NA, Rockette HE", 1995, "Hypothesis testing of diagnostic accuracy for multiple "
    "readers and multiple tests: an ANOVA approach with dependent observations",
    "Commun Stat Simul Comput", "24:285–308", "10.1080/03610919508813243")
POHAR_PERME = Reference(
    "Pohar Perme M, Manevski D", 2019, "Confidence intervals for the Mann-Whitney test",
    "Stat Methods Med Res", "28:3755–3768", "10.1177/0962280218814556")
ROBIN = Reference(
    "Robin X, Turck N, Hainard A, Tiberti N, Lisacek F, Sanchez JC, Müller M", 2011,
    "pROC: an open-source package for R and S+ to analyze and compare ROC curves",
    "BMC Bioinformatics", "12:77", "10.1186/1471-2105-12-77")
SEABOLD_PERKTOLD = Reference(
    "Seabold S, Perktold J", 2010, "Statsmodels: econometric and statistical modeling with Python",
    "Proceedings of the 9th Python in Science Conference", "92–96", "10.25080/Majora-92bf1922-011",
    entry_type="inproceedings")
SHAN = Reference(
    "Shan G", 2015, "Improved confidence intervals for the Youden index", "PLoS One", "10:e0127272")
SMIRNOV = Reference(
    "Smirnov N", 1948, "Table for estimating the goodness of fit of empirical distributions",
    "Ann Math Stat", "19:279–281", "10.1214/aoms/1177730256")
TANGO = Reference(
    "Tango T", 1998, "Equivalence test and confidence interval for the difference in proportions "
    "for the paired-sample design", "Stat Med", "17:891–908")
VICKERS = Reference(
    "Vickers AJ, Elkin EB", 2006, "Decision curve analysis: a novel method for evaluating "
    "prediction models", "Med Decis Making", "26:565–574", "10.1177/0272989X06295361")
VICKERS_2008 = Reference(
    "Vickers AJ, Cronin AM, Elkin EB, Gonen M", 2008, "Extensions to decision curve analysis, a "
    "novel method for evaluating diagnostic tests, prediction models and molecular markers",
    "BMC Med Inform Decis Mak", "8:53", "10.1186/1472-6947-8-53")
WELCH_1947 = Reference(
    "Welch BL", 1947, "The generalization of 'Student's' problem when several different population "
    "variances are involved", "Biometrika", "34:28–35", "10.1093/biomet/34.1-2.28")
WELCH_1951 = Reference(
    "Welch BL", 1951, "On the comparison of several mean values: an alternative approach",
    "Biometrika", "38:330–336", "10.1093/biomet/38.3-4.330")
WILKS = Reference(
    "Wilks SS", 1941, "Determination of sample sizes for setting tolerance limits",
    "Ann Math Stat", "12:91–96", "10.1214/aoms/1177731788")
WILSON = Reference(
    "Wilson EB", 1927, "Probable inference, the law of succession, and statistical inference",
    "J Am Stat Assoc", "22:209–212", "10.1080/01621459.1927.10502953")
YUAN = Reference(
    "Yuan Y, Su W, Zhu M", 2015, "Threshold-free measures for assessing the performance of medical "
    "screening tests", "Front Public Health", "3:57")
# fmt: on
