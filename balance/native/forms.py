"""Questions about numba's own form of a function."""

import re
from collections.abc import Iterator
from typing import Any

from numba.core import analysis, ir, ir_utils

CONSTANTS = (ir.Const, ir.Global, ir.FreeVar)


def is_a(value: Any, *operations: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in operations


def is_temporary(variable: Any) -> bool:
    """Whether no author named it. Those of a comprehension are renamed as it is copied in."""
    return variable.is_temp or re.search(r"_v\d+__v", variable.name) is not None


def source_of(function: Any, variable: Any) -> Any:
    """What a variable was set to, if that was done in one place."""
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def constant_in(function: Any, variable: Any) -> Any:
    source = source_of(function, variable)
    return source.value if isinstance(source, CONSTANTS) else None


def attribute_in(function: Any, variable: Any) -> str | None:
    """The name after the dot, if a variable was set to `something.name`."""
    source = source_of(function, variable)
    return source.attr if is_a(source, "getattr") else None


def operation_of(expression: Any) -> Any:
    """`+` for `+=` too."""
    return expression.immutable_fn if expression.op == "inplace_binop" else expression.fn


def names_read(statement: Any) -> set[str]:
    if isinstance(statement, ir.Del):
        return set()
    if not isinstance(statement, ir.Assign):
        return {each.name for each in statement.list_vars()}
    value = statement.value
    if isinstance(value, ir.Var):
        return {value.name}
    return {each.name for each in value.list_vars()} if isinstance(value, ir.Inst) else set()


def alive_after(blocks: dict[int, Any]) -> Iterator[tuple[Any, set[str]]]:
    """Each statement, with the variables that may be read after it."""
    graph, uses = analysis.compute_cfg_from_blocks(blocks), analysis.compute_use_defs(blocks)
    at_start = analysis.compute_live_map(graph, blocks, uses.usemap, uses.defmap)
    for label, block in blocks.items():
        alive: set[str] = set().union(*(at_start[after] for after, _ in graph.successors(label)))
        for statement in reversed(block.body):
            yield statement, alive
            if isinstance(statement, ir.Assign):
                alive = alive - {statement.target.name}
            alive = alive | names_read(statement)
