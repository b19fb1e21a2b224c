"""What the checks on arithmetic and on stores share: a function's numbers as machine values."""

from typing import Any

from numba.core import cgutils, types

from balance.native.errors import Unfaithful
from balance.native.kinds import WORD, unwrapped
from balance.native.widths import Widths

_EXACT = 1 << 53
_INEXACT = "a whole number past 2 ** 53 is mixed with fractions, which cannot hold it exactly"


class Operands:
    def __init__(self, lower: Any, widths: Widths) -> None:
        self._lower, self.widths = lower, widths

    def _kind(self, variable: Any) -> Any:
        return unwrapped(self._lower.typeof(variable.name))

    def _bare(self, variable: Any) -> Any:
        kind = self._kind(variable)
        return kind.dtype if isinstance(kind, types.IntEnumMember) else kind

    def _as(self, variable: Any, kind: Any) -> Any:
        lower = self._lower
        value = lower._cast_var(variable, self._kind(variable))
        return lower.context.cast(lower.builder, value, self._bare(variable), kind)

    def _is_negative(self, value: Any) -> Any:
        return cgutils.is_neg_int(self._lower.builder, value)

    def _is_inexact(self, value: Any) -> Any:
        builder = self._lower.builder
        return builder.icmp_unsigned(">", builder.add(value, WORD(_EXACT)), WORD(2 * _EXACT))

    def require_exact(self, whole: Any) -> None:
        """Before a whole number is kept as a fraction, where Python would keep it whole."""
        if self._kind(whole) == types.int64:
            value = self._as(whole, types.int64)
            self._lower.halt_if(self._is_inexact(value), Unfaithful, _INEXACT)
