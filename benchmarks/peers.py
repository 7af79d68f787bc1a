"""Run the peers that have no wheel for Python 3.15 in another interpreter.

This file is also the worker script, so it must run on Python 3.14 without rocplots.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np


@contextmanager
def start_peer(interpreter, peer_name, **arrays):
    """Yield a function that runs the peer once on `arrays` and returns its result.

    The worker loads the arrays once, so a timed call adds only one round trip through a pipe.
    """
    with tempfile.TemporaryDirectory() as directory:
        np.savez(path := Path(directory) / "arrays.npz", **arrays)
        command = [interpreter, __file__, peer_name, path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, text=True) as worker:

            def run_peer():
                print(file=worker.stdin, flush=True)
                return json.loads(worker.stdout.readline())

            yield run_peer


def prepare_scors(y, score):
    import scors

    return partial(scors.roc_auc, y.astype(np.uint8), score)


def prepare_rapidstats(y, score):
    import rapidstats

    return partial(rapidstats.metrics.roc_auc, y, score)


def prepare_scikit_survival(records, marker, horizons):
    from sksurv.metrics import cumulative_dynamic_auc

    return lambda: cumulative_dynamic_auc(records, records, marker, horizons)[0]


def serve_requests(peer_name, path):
    prepare_peer = {
        "scors": prepare_scors,
        "rapidstats": prepare_rapidstats,
        "scikit-survival": prepare_scikit_survival,
    }[peer_name]
    run_peer = prepare_peer(**np.load(path))
    for _ in sys.stdin:
        print(json.dumps(np.asarray(run_peer()).tolist()), flush=True)


if __name__ == "__main__":
    serve_requests(*sys.argv[1:])
