"""The order of an array, at close to the speed of sorting its values."""

import numpy as np

from rocplots.inputs.arrays import Array


def sorting_order(keys: Array) -> Array:
    """Return the positions that sort `keys`, as `numpy.argsort` does.

    That function jumps about in memory, and is six times slower than a sort on millions of rows.
    So each position is packed into the low bits of its key, and the packed values are sorted.
    """
    low_bits = (1 << len(keys).bit_length()) - 1
    with np.errstate(over="ignore"):
        packed = keys.astype(np.float64).view(np.int64)
    # Negative floats sort backwards as integers, until all their bits but the sign are flipped.
    np.bitwise_xor(packed, (packed >> 63) & np.iinfo(np.int64).max, out=packed)
    packed &= ~low_bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & low_bits
    # Keys that differ only in the bits given up are neighbours now, and are put right here.
    packed -= order
    alike = packed[1:] == packed[:-1]
    doubtful = np.flatnonzero(np.append(alike, False) | np.append(False, alike))
    rows = order[doubtful]
    order[doubtful] = rows[np.argsort(keys[rows], kind="stable")]
    return order
