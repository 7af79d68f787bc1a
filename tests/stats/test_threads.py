import threading

import joblib
import numpy as np
import pytest

from rocplots import stats
from rocplots.stats._core.parallel import thread_count
from tests.examples import three_models

y, risks = three_models(2000)


def threads_used(**options):
    used = set()

    def statistic(counts):
        used.add(threading.get_ident())
        return counts.tp[:, 0]

    stats.roc(y, risks["Forest"], **options).resample(statistic, n_boot=4000)
    return used


def test_threads_follow_n_jobs():
    assert threads_used(n_jobs=1) == {threading.get_ident()}
    assert len(threads_used(n_jobs=3)) in (2, 3)
    assert thread_count(-1) - thread_count(-2) in (0, 1)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_a_worker_of_joblib_keeps_to_one_thread(backend):
    jobs = [joblib.delayed(thread_count)(n_jobs) for n_jobs in (None, None, 3)]
    assert joblib.Parallel(2, backend=backend)(jobs) == [1, 1, 3]


def test_no_number_depends_on_the_threads():
    p_values = [stats.compare(y, risks, "bootstrap", n_jobs=n).table().p_value for n in (1, 4)]
    np.testing.assert_array_equal(*p_values)
