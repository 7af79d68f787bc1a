"""Limits on size. They lie far above real use, and turn a slip into a message, not a hang."""

from rocplots.inputs.errors import InputError

MAX_ROWS = 1_000_000_000
#: Cases that the rows stand for under ``counts=``. Sums stay exact in double precision.
MAX_CASES = 10**15
#: Models times groups in one call, and folds in a cross-validation.
MAX_CURVES = 500
#: Curves times their runs, and the fits of a leave-one-out.
MAX_PARTS = 20_000
MAX_CLASSES = 25_000
MAX_N_BOOT = 1_000_000
#: Resamples times the numbers that are kept of each, such as the heights of a band.
MAX_REPLICATES = 100_000_000
#: The different rows of a lazy frame that come back as they are, and its counts of bins.
MAX_EXACT = 1_000_000
MAX_COUNTS = 10_000_000
MAX_PIXELS = 400_000_000


def check_limit(count: int, limit: int, what: str, remedy: str) -> None:
    """Raise an `InputError` if `count` of `what` is more than `limit`."""
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {remedy}")
