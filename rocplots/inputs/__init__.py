"""What users pass, turned into checked arrays. This is the only place that validates data."""

# ruff: noqa: F401
from rocplots.inputs.arguments import DataArguments, DataOptions, check_no_rows, takes
from rocplots.inputs.arrays import Array, plain, read_only, rows_by_code
from rocplots.inputs.classes.multiclass import MulticlassSample, is_multiclass, read_multiclass
from rocplots.inputs.classes.multilabel import MultilabelSample, is_multilabel, read_multilabel
from rocplots.inputs.classes.predictions import Predictions, read_predictions
from rocplots.inputs.columns.scores import DEFAULT_NAME
from rocplots.inputs.design import cohorts
from rocplots.inputs.errors import InputError, RocplotsWarning, mention, setting, warn
from rocplots.inputs.fitting import require_folds
from rocplots.inputs.folds import pooled, split_repeats, tested_rows
from rocplots.inputs.keys import CurveKey, in_order
from rocplots.inputs.limits import check_limit
from rocplots.inputs.options import (
    as_list,
    check_flags,
    check_fraction,
    check_level,
    check_positive,
    check_range,
    check_resampling,
    is_number,
    listing,
    one_of,
    read_rates,
    short_repr,
)
from rocplots.inputs.rows import Rows
from rocplots.inputs.study import Sample, only_sample, read_study, require_probabilities
from rocplots.inputs.subgroups import count_dropped
