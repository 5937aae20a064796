"""Legal and illegal cases of every operator, with results worked out from the TOSA specification.

Each family of operators has a module, whose `cases()` yields its cases. Tensors and attributes have
the names that the specification gives them.
"""

from . import (
    block_scaled,
    control_flow,
    conversions,
    dot_products,
    early_versions,
    float_functions,
    fourier,
    indexed,
    integer_arithmetic,
    layout,
    logic,
    pooling,
    reductions,
    resize,
    variables,
    version_1_1,
)

FAMILIES = (
    control_flow,
    conversions,
    dot_products,
    float_functions,
    fourier,
    indexed,
    integer_arithmetic,
    layout,
    logic,
    pooling,
    reductions,
    resize,
    variables,
)
CASES_OF_1_0 = [case for family in FAMILIES for case in family.cases()]
CASES_OF_1_1 = [*version_1_1.cases(), *block_scaled.cases()]
CASES = [*CASES_OF_1_0, *CASES_OF_1_1, *early_versions.cases(CASES_OF_1_0)]
