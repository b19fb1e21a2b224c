"""Checks on putting a number into a list, a dict or an array, where numba would make it fit."""

import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import types

from balance.native import library
from balance.native.calls import call, callee, refuse
from balance.native.errors import Unfaithful
from balance.native.kinds import WORD
from balance.native.memory import is_outside, raise_if
from balance.native.operands import Operands
from balance.native.widths import Widths

_FLOAT = llvm.DoubleType()
_BREADTH = (types.Boolean, types.Integer, types.Float)


def _breadth(kind: Any) -> int | None:
    return next((at for at, each in enumerate(_BREADTH) if isinstance(kind, each)), None)


def _loses(given: Any, wanted: Any) -> bool:
    """Whether some part of a value would be cut down to be held as another type."""
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_loses, given, wanted))
    widths = _breadth(given), _breadth(wanted)
    return widths[0] is not None and widths[1] is not None and widths[0] > widths[1]


def _is_narrow(kind: Any) -> bool:
    return isinstance(kind, types.Integer) and kind.bitwidth < 64


class Stores(Operands):
    def require_items_kept(self, items: Any, wanted: Any) -> None:
        """Before a list takes in the items of another."""
        if _loses(getattr(self._kind(items), "dtype", None), wanted):
            raise refuse(
                "these items are of a wider kind than the list began with: fill it with 0.0"
            )

    def before_array_operation(self, expression: Any) -> None:
        """NumPy refuses a Python number that a narrow array's own type cannot hold."""
        given = expression.list_vars()
        if narrow := self._narrow_array(given):
            for each in given:
                if isinstance(self._kind(each), types.Integer) and not self.widths.is_from_numpy(
                    each
                ):
                    self._fit_array(each, narrow)

    def after_array_operation(self, expression: Any, result: Any, kind: Any) -> None:
        """NumPy keeps the result in that type, where numba has made a wider array."""
        narrow = self._narrow_array(expression.list_vars())
        if narrow and isinstance(kind, types.Array) and isinstance(kind.dtype, types.Integer):
            text = f"NumPy keeps this result in {narrow}, which cannot hold it: use a wider array"
            self._lower.halt_if(self._any_outside(result, kind, narrow), Unfaithful, text)

    def _narrow_array(self, given: list[Any]) -> Any:
        """The type of the arrays among these, if it is one narrow type and the rest are whole."""
        kinds = [self._kind(each) for each in given]
        held = {kind.dtype for kind in kinds if isinstance(kind, types.Array)}
        has_fraction = any(isinstance(kind, types.Float) for kind in kinds)
        return held.pop() if len(held) == 1 and _is_narrow(*held) and not has_fraction else None

    def _any_outside(self, items: Any, kind: Any, narrow: Any) -> Any:
        is_array = isinstance(kind, types.Array)
        within = callee(library.all_of_array_within if is_array else library.all_within)
        given, limits = (kind, types.int64, types.int64), (WORD(narrow.minval), WORD(narrow.maxval))
        builder = self._lower.builder
        return builder.not_(call(self._lower.context, builder, within, given, (items, *limits)))

    def require_kept(self, variable: Any, wanted: Any, in_array: bool = False) -> None:
        """Before a number is put where numba would change it to fit."""
        context, builder, kind = self._lower.context, self._lower.builder, self._bare(variable)
        if isinstance(wanted, types.BaseTuple) and _loses(kind, wanted):
            raise refuse("this tuple has a fraction where the others have none: write 1.0 for 1")
        if _breadth(wanted) is None:
            return
        if isinstance(wanted, types.Float):
            if not in_array:
                self.require_exact(variable)
        elif in_array and isinstance(wanted, types.Integer):
            self._fit_array(variable, wanted)
        elif not in_array and isinstance(kind, types.Number) and kind != wanted:
            value = self._as(variable, kind)
            back = context.cast(builder, context.cast(builder, value, kind, wanted), wanted, kind)
            bare = types.unliteral(kind)
            changed = context.generic_compare(builder, operator.ne, (bare, bare), (value, back))
            held, start = ("whole numbers", "0.0")
            if isinstance(wanted, types.Boolean):
                held, start = ("True and False", "0")
            text = (
                f"this began with only {held}, and cannot take another kind: fill it with {start}"
            )
            self._lower.halt_if(changed, Unfaithful, text)

    def _fit_array(self, variable: Any, wanted: Any) -> None:
        """NumPy drops a fraction's remainder, but raises if what is left does not fit."""
        context, builder, kind = self._lower.context, self._lower.builder, self._bare(variable)
        text = f"too large for an array of {wanted}"
        if isinstance(kind, types.List | types.UniTuple) and isinstance(kind.dtype, types.Integer):
            if _is_narrow(wanted):
                misfit = self._any_outside(self._as(variable, kind), kind, wanted)
                raise_if(context, builder, misfit, OverflowError, text)
        elif isinstance(kind, types.Float):
            value = self._as(variable, types.float64)
            below = builder.fcmp_unordered("<=", value, _FLOAT(float(wanted.minval - 1)))
            above = builder.fcmp_unordered(">=", value, _FLOAT(float(wanted.maxval + 1)))
            raise_if(context, builder, builder.or_(below, above), OverflowError, text)
        elif isinstance(kind, types.Integer) and wanted.bitwidth < 64:
            misfit = is_outside(builder, self._as(variable, types.int64), Widths.dtype(wanted))
            raise_if(context, builder, misfit, OverflowError, text)
        elif kind == types.int64 and not wanted.signed and not self.widths.is_from_numpy(variable):
            raise_if(
                context, builder, self._is_negative(self._as(variable, kind)), OverflowError, text
            )
