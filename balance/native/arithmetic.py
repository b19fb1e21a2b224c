"""Arithmetic in users' code: Python's answer, or a halt where 64 bits cannot hold it."""

import math
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from balance.native import library
from balance.native.calls import call, callee, refuse
from balance.native.errors import Unfaithful
from balance.native.kinds import WHOLE, WORD
from balance.native.library import TOO_LARGE
from balance.native.memory import is_outside, raise_if
from balance.native.operands import Operands

_FLOAT = llvm.DoubleType()
_LEAST = WORD(-(1 << 63))
_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_ORDERS = (operator.lt, operator.le, operator.gt, operator.ge)


class Arithmetic(Operands):
    """The checks of one function, emitted through its `Careful` lowering."""

    def _too_large_if(self, condition: Any) -> None:
        self._lower.halt_if(condition, Unfaithful, TOO_LARGE)

    def binary(self, expression: Any, operation: Any, left: Any, right: Any) -> Any:
        """The value and its type; or None, once any checks are made, if numba's own will do."""
        kinds = self._kind(left), self._kind(right)
        if not all(isinstance(kind, (*WHOLE, types.Float)) for kind in kinds):
            return None
        if not all(isinstance(kind, WHOLE) for kind in kinds):
            return self._with_fraction(operation, left, right)
        if self.widths.is_numpys(left, right):  # which wraps round in plain Python too
            return None
        one, other = self._as(left, types.int64), self._as(right, types.int64)
        if operation is operator.truediv:
            return self._divide(one, other), types.float64
        wraps = self.widths.is_masked(expression)
        if not wraps and self.widths.is_huge(left, right) and operation not in _ORDERS:
            is_mask = operation is operator.and_
            masked = self._lower.builder.and_(one, other)
            self._too_large_if(self._is_negative(masked) if is_mask else cgutils.true_bit)
        result = self._of_wholes(operation, one, other, wraps)
        if narrow := self.widths.narrow(expression):
            self._fit(narrow, [one, other] + ([] if result is None else [result]))
        return None if result is None else (result, types.int64)

    def _fit(self, dtype: Any, values: list[Any]) -> None:
        text = f"NumPy keeps this result in a {dtype}, which cannot hold it: use int() first"
        for value in values:
            self._lower.halt_if(is_outside(self._lower.builder, value, dtype), Unfaithful, text)

    def _of_wholes(self, operation: Any, one: Any, other: Any, wraps: bool) -> Any:
        context, builder = self._lower.context, self._lower.builder
        if operation in _WITH_OVERFLOW:
            both = getattr(builder, f"{_WITH_OVERFLOW[operation]}_with_overflow")(one, other)
            if not wraps:
                self._too_large_if(builder.extract_value(both, 1))
            return builder.extract_value(both, 0)
        if operation in (operator.lshift, operator.rshift):
            raise_if(context, builder, self._is_negative(other), ValueError, "negative shift count")
            is_far = builder.icmp_signed(">", other, WORD(63))
            places = builder.select(is_far, WORD(63), other)
            if operation is operator.rshift:
                return builder.ashr(one, places)
            shifted = builder.select(is_far, WORD(0), builder.shl(one, places))
            if not wraps:
                self._too_large_if(builder.icmp_signed("!=", builder.ashr(shifted, places), one))
            return shifted
        if operation is operator.pow:
            return call(context, builder, callee(library.power), [types.int64] * 2, (one, other))
        if operation in (operator.floordiv, divmod):
            by_minus_one = builder.icmp_signed("==", other, WORD(-1))
            self._too_large_if(builder.and_(builder.icmp_signed("==", one, _LEAST), by_minus_one))
        return None

    def _divide(self, top: Any, bottom: Any) -> Any:
        context, builder = self._lower.context, self._lower.builder
        by_zero = builder.icmp_signed("==", bottom, WORD(0))
        raise_if(context, builder, by_zero, ZeroDivisionError, "division by zero")
        quick = builder.fdiv(builder.sitofp(top, _FLOAT), builder.sitofp(bottom, _FLOAT))
        result = cgutils.alloca_once_value(builder, quick)
        with builder.if_then(builder.or_(*map(self._is_inexact, (top, bottom))), likely=False):
            exact = call(
                context, builder, callee(library.quotient), [types.int64] * 2, (top, bottom)
            )
            builder.store(exact, result)
        return builder.load(result)

    def _with_fraction(self, operation: Any, left: Any, right: Any) -> Any:
        context, builder = self._lower.context, self._lower.builder
        if operation is not operator.pow and operation not in _ORDERS:
            return None
        values = [self._as(left, types.float64), self._as(right, types.float64)]
        if operation is operator.pow:
            power = context.typing_context.resolve_value_type(math.pow)
            result = call(context, builder, power, [types.float64] * 2, values)
            if not self.widths.is_numpys(left, right):
                self._require_finite(values, result)
            return result, types.float64
        for whole in (left, right):
            if isinstance(self._kind(whole), types.Integer):
                with builder.if_then(builder.fcmp_ordered("==", *values), likely=False):
                    self.require_exact(whole)
        return None

    def _is_finite(self, value: Any) -> Any:
        builder = self._lower.builder
        return builder.fcmp_ordered("==", builder.fsub(value, value), _FLOAT(0))

    def _require_finite(self, given: list[Any], result: Any) -> None:
        context, builder = self._lower.context, self._lower.builder
        is_new = builder.not_(self._is_finite(result))
        for value in given:
            is_new = builder.and_(is_new, self._is_finite(value))
        raise_if(
            context, builder, is_new, ValueError, "the result is too large, or is no real number"
        )

    def unary(self, expression: Any) -> None:
        kind, builder = self._kind(expression.value), self._lower.builder
        if expression.fn is operator.invert and isinstance(kind, types.Boolean):
            if not self.widths.is_from_numpy(expression.value):
                raise refuse("~True is -2, and not False: write `not`", is_slip=True)
        if expression.fn is operator.neg and isinstance(kind, types.Integer):
            value = self._as(expression.value, types.int64)
            self._too_large_if(builder.icmp_signed("==", value, _LEAST))
            if narrow := self.widths.narrow(expression):
                self._fit(narrow, [builder.neg(value)])

    def before_call(self, function: Any, expression: Any) -> Any:
        """As `binary`, for a call of one of Python's functions."""
        context, builder, given = self._lower.context, self._lower.builder, expression.args
        kinds = [self._kind(each) for each in given]
        is_fraction = [isinstance(kind, types.Float) for kind in kinds]
        if function in (pow, divmod) and len(given) == 2:
            return self.binary(expression, operator.pow if function is pow else divmod, *given)
        if function is round and len(given) + len(expression.kws) == 2 and is_fraction[0]:
            digits = given[1] if len(given) == 2 else expression.kws[0][1]
            values = (self._as(given[0], types.float64), self._as(digits, types.int64))
            rounded, wanted = callee(library.rounded), (types.float64, types.int64)
            return call(context, builder, rounded, wanted, values), types.float64
        if function in _TO_WHOLE and is_fraction == [True]:
            value = self._as(given[0], types.float64)
            is_unreal = builder.not_(self._is_finite(value))
            raise_if(context, builder, is_unreal, ValueError, "NaN or infinity is no whole number")
            self._too_large_if(builder.fcmp_ordered(">=", value, _FLOAT(2.0**63)))
            self._too_large_if(builder.fcmp_ordered("<", value, _FLOAT(-(2.0**63))))
        elif function in _TO_WHOLE and kinds and isinstance(kinds[0], WHOLE):
            if len(given) + len(expression.kws) == 1:
                return self._as(given[0], types.int64), types.int64
            if function is round:
                raise refuse("round() with digits takes a fraction: write round(n / 10) * 10")
        elif function is abs and kinds == [types.int64]:
            self._too_large_if(builder.icmp_signed("==", self._as(given[0], types.int64), _LEAST))
        elif function in (min, max) and any(is_fraction):
            for each in given:
                self.require_exact(each)
        elif function is range and any(is_fraction):
            raise_if(context, builder, cgutils.true_bit, TypeError, "range() takes whole numbers")
        return None

    def after_call(self, function: Any, expression: Any, result: Any, kind: Any) -> None:
        """`math` raises where the processor gives NaN or infinity."""
        if getattr(function, "__module__", "") == "math" and kind == types.float64:
            self._require_finite(
                [self._as(each, types.float64) for each in expression.args], result
            )
