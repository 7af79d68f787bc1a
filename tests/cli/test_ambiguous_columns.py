"""Ambiguous columns on the command line: each error's advice gives the right table."""

import numpy as np
import pandas as pd
import pytest

import rocplots as rp
from tests.examples import follow_up, reads


@pytest.fixture
def run_command(run_cli):
    """Run a command on `data`, and return its summary table, or its error text if it fails."""

    def run_command(data, command):
        data.to_csv("data.csv", index=False)
        result = run_cli(f"{command} data.csv --table table.csv")
        return result.err if result.status else pd.read_csv("table.csv")

    return run_command


def test_censoring_column(run_command):
    data = follow_up(120)
    expected = rp.stats.roc("died", "Risk", data=data, time="years", horizon=5).auc
    command = "roc --true CNSR --score Risk --time years --horizon 5 --mark none"
    data["CNSR"] = 1 - data["died"]
    assert "--pos-label 0" in run_command(data, command)
    command += " --pos-label 0"
    assert run_command(data, command)["auc"][0] == pytest.approx(expected)
    data["CNSR"] *= 1 + data.index % 2
    assert "--censored 1 --censored 2" in run_command(data, command)
    table = run_command(data, f"{command} --censored 1 --censored 2")
    assert table["auc"][0] == pytest.approx(expected)


def test_yes_no_reads(run_command):
    data = reads()
    data["text"] = np.where(data["yes"], "Yes", "No")
    command = "readers --true ill --reader reader --case case --model modality --score"
    pd.testing.assert_frame_equal(
        run_command(data, f"{command} text"), run_command(data, f"{command} yes")
    )


def test_text_labels_as_score_name_predicted(run_command):
    data = pd.DataFrame({"truth": list("aaabbb"), "guess": list("aabbba")})
    assert "--predicted" in run_command(data, "confusion --true truth --score guess --pos-label b")
    table = run_command(data, "confusion --true truth --predicted guess --pos-label b")
    assert table["sensitivity"][0] == pytest.approx(2 / 3)


def test_unknown_flag_names_the_commands_that_have_it(run_command):
    error = run_command(reads(), "det --true ill --score rating --metric auc")
    assert "These commands have it: roc, cv-roc" in error


def test_column_named_group_takes_precedence_over_the_key(run_command):
    data = follow_up(200)
    command = "roc --true died --score Risk --by cohort --col group --ci none"
    assert len(run_command(data, command)) == 2
    assert len(run_command(data.assign(group=data.index % 2), command)) == 4


def test_advice_for_a_missing_value_code_works(run_command):
    data = follow_up(120)
    data["Marker"] = data["Marker"].mask(data.index < 12, -999)
    command = "roc --true died --score Marker --mark none --missing -999 --nan-policy omit"
    expected = rp.stats.roc("died", "Marker", data=data[12:]).auc
    assert run_command(data, command)["auc"][0] == pytest.approx(expected)
