"""A compiler pass for the uses of fields that numba would let through with a wrong result."""

import operator
from typing import Any

from numba.core import errors, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference

from balance.native.memory import RecordType, check_assignment, refuse
from balance.native.words import Word

_COMPARISONS = (operator.eq, operator.ne, operator.contains)


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckFields(FunctionPass):
    """Refuses writes to read-only fields and fractions put into whole-number fields.

    numba finds a number unequal to any text. Here a `Word` field is compared with the word's
    position instead, and any other number compared with text is refused.
    """

    _name = "balance_check_fields"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        rewritten = False
        for block in state.func_ir.blocks.values():
            for step in list(block.body):
                with errors.new_error_context("a field's use at {loc}", loc=step.loc):
                    if isinstance(step, ir.SetAttr):
                        _check_write(state.typemap, step)
                    elif (
                        _is_a(getattr(step, "value", None), "binop")
                        and step.value.fn in _COMPARISONS
                    ):
                        rewritten |= _compare_words(state, block, step)
        if rewritten:
            state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
            state.return_type = None
            NopythonTypeInference().run_pass(state)
        return rewritten


def _is_a(value: Any, operation: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == operation


def _check_write(typemap: Any, write: Any) -> None:
    if isinstance(record := typemap[write.target.name], RecordType):
        check_assignment(record, write.attr, typemap[write.value.name])


def _is_text(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple | types.List):
        return any(map(_is_text, kind if isinstance(kind, types.BaseTuple) else [kind.dtype]))
    return isinstance(kind, types.UnicodeType | types.StringLiteral)


def _compare_words(state: Any, block: Any, step: Any) -> bool:
    comparison, typemap = step.value, state.typemap
    for number_side, text_side in ("lhs", "rhs"), ("rhs", "lhs"):
        number, text = getattr(comparison, number_side), getattr(comparison, text_side)
        if isinstance(typemap[number.name], types.Number) and _is_text(typemap[text.name]):
            positions = _positions(state, number, text)
            constant = block.scope.redefine("$word", step.loc)
            assignment = ir.Assign(ir.Const(positions, step.loc), constant, step.loc)
            block.body.insert(
                next(at for at, each in enumerate(block.body) if each is step), assignment
            )
            setattr(comparison, text_side, constant)
            comparison.static_lhs = comparison.static_rhs = ir.UNDEFINED
            return True
    return False


def _constant(function: Any, variable: Any) -> Any:
    source = ir_utils.get_definition(function, variable)
    if _is_a(source, "build_tuple"):
        return tuple(ir_utils.find_const(function, item) for item in source.items)
    return ir_utils.find_const(function, variable)


def _positions(state: Any, number: Any, text: Any) -> int | tuple[int, ...]:
    source = ir_utils.guard(ir_utils.get_definition, state.func_ir, number)
    words = ir_utils.guard(_constant, state.func_ir, text)
    record = state.typemap[source.value.name] if _is_a(source, "getattr") else None
    kind = record.field(source.attr).kind if isinstance(record, RecordType) else None
    if not isinstance(kind, Word) or not isinstance(words, str | tuple):
        raise refuse(
            "a number is compared with text. A Literal can be compared with its word only where "
            'it is read, as in card.suit == "red"; a copy of it is a position from 0'
        )
    try:
        return kind.position(words) if isinstance(words, str) else tuple(map(kind.position, words))
    except ValueError as error:
        raise refuse(str(error)) from None
