"""The reference list, as Vancouver text and as BibTeX."""

import re

import numpy as np

from rocplots import references, stats

WORKS = [value for value in vars(references).values() if isinstance(value, stats.Reference)]


def test_name_suffix_is_printed_but_is_not_the_surname():
    work = references.HARRELL_LEE_MARK
    assert work.label == "Harrell et al. 1996"
    assert str(work).startswith("Harrell FE Jr, Lee KL, Mark DB. ")
    assert "author = {Harrell, Jr, F. E. and Lee, K. L. and Mark, D. B.}" in work.bibtex
    assert references.HARRELL.bibtex.startswith("@book{harrell2015,")
    assert references.POHAR_PERME.label == "Pohar Perme and Manevski 2019"


def test_conference_paper_is_cited_as_proceedings():
    work = references.SEABOLD_PERKTOLD
    assert str(work).endswith(
        "In: Proceedings of the 9th Python in Science Conference; 2010. p. 92–96. "
        "doi:10.25080/Majora-92bf1922-011"
    )
    assert work.bibtex.startswith("@inproceedings{seabold2010,")
    assert re.findall(r"^  (\w+) =", work.bibtex, re.MULTILINE) == (
        ["author", "title", "booktitle", "pages", "year", "doi"]
    )


def test_bibtex_keys_and_dois_are_unique_and_well_formed():
    keys = [work.bibtex.splitlines()[0].partition("{")[2] for work in WORKS]
    assert len(set(keys)) == len(WORKS)
    dois = [work.doi for work in WORKS if work.doi]
    assert len(set(dois)) == len(dois)
    assert all(re.fullmatch(r"10\.\d{4,5}/\S+", doi) for doi in dois)
    assert all((":" in work.pages) == (work.entry_type == "article") for work in WORKS)


def test_welch_t_test_cites_1947_and_welch_anova_cites_1951():
    labels = np.arange(300) % 2
    scores = labels + np.random.default_rng(0).normal(size=300)
    comparison = stats.compare(labels, scores, by=np.arange(300) // 100)
    assert "Welch 1947" in comparison.pairs[0].method.citation
    assert "Welch 1951" in comparison.joint_tests[0].method.citation
