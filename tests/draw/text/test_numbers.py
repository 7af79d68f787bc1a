import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rocplots as rp

FORMAT = rp.NumberFormat()
finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.84, "0.840"),
        (1.0, "1.000"),
        (0.9996, "0.9996"),
        (0.999999, ">0.9999"),
        (0.0, "0.000"),
        (-0.0, "0.000"),
        (0.0002, "0.0002"),
        (1e-9, "<0.00001"),
        (-1e-9, ">−0.00001"),
        (-0.026, "−0.026"),
        (math.nan, "–"),
        (math.inf, "∞"),
    ],
)
def test_estimates(value, text):
    assert FORMAT.estimate(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "< 0.001"),
        (0.0009, "< 0.001"),
        (0.0123, "0.012"),
        (0.0496, "0.0496"),
        (0.05004, "0.05004"),
        (0.456, "0.46"),
        (0.999, "> 0.99"),
        (1, "1.00"),
    ],
)
def test_p_values(value, text):
    assert FORMAT.p_value(value) == text


@pytest.mark.parametrize(
    ("share", "text"), [(0.5, "50%"), (0.3225, "32.3%"), (0.00012, "0.012%"), (0.99988, "99.988%")]
)
def test_percentages_keep_rare_classes_visible(share, text):
    assert FORMAT.percent(share) == text


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(finite, finite)
def test_a_printed_cutoff_splits_the_cases_as_the_threshold_does(threshold, gap):
    if threshold != gap:
        printed = float(FORMAT.cutoff(threshold, gap).replace("−", "-"))
        assert gap < printed <= threshold or threshold <= printed < gap


@pytest.mark.parametrize(
    ("threshold", "gap", "text"),
    [
        (0.45, 0.4, "0.45"),
        (0.28557, 0.2, "0.28"),
        (0.28557, 0.2855, "0.28557"),
        (0.28557, 0.4, "0.3"),
        (1500.0, 1000.0, "1500"),
        (12345.678, 12000.0, "12345"),
        (2**60 + 1, 2**60, str(2**60 + 1)),
        (3.2e-9, 3.1e-9, "3.2e−9"),
    ],
)
def test_cutoffs_are_short(threshold, gap, text):
    assert FORMAT.cutoff(threshold, gap) == text


def test_other_conventions():
    german = rp.NumberFormat(digits=2, decimal=",")
    assert (german.estimate(-0.126), german.count(12345)) == ("−0,13", "12\N{NO-BREAK SPACE}345")
    assert rp.NumberFormat(leading_zero=False).p_value(0.0001) == "< .001"


@pytest.mark.parametrize(
    "options", [{"digits": 0}, {"digits": 2.5}, {"decimal": ",", "thousands": ","}]
)
def test_bad_formats(options):
    with pytest.raises(rp.InputError):
        rp.NumberFormat(**options)
