"""Calls that numba has no way to make: of our own helpers, of methods, and through tables."""

import re
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, funcdesc, types
from numba.core.typing import signature
from numba.core.typing.typeof import typeof
from numba.extending import lower_cast, models, register_model

from balance.errors import parameters_of
from balance.native.places import is_users

WORD = ir.IntType(64)
_OUR_REFUSAL = re.compile(r"balance( slip)?: (?!these arguments)")


def refuse(cause: str, is_slip: bool = False) -> Exception:
    """A typing error whose text is shown as it stands. A slip is a mistake in plain Python too."""
    return errors.TypingError(f"balance{' slip' if is_slip else ''}: {cause}")


@dataclass(frozen=True)
class Callee:
    """A plain function that compiled code is to call. The compiler gives it its type."""

    function: Any


def callee(function: Any) -> Any:
    return typeof(Callee(function))


def typed(typing: Any, target: Any, *given: Any) -> Any:
    """The signature of a call to `target`, a numba type, with arguments of these types."""
    found = typing.resolve_function_type(target, given, {})
    if found is None:
        raise errors.TypingError(f"Invalid use of {target}")
    return found


def call(context: Any, builder: Any, target: Any, given: Any, values: Any) -> Any:
    """Emit that call. Parameters that have defaults must be given too."""
    called = typed(context.typing_context, target, *given)
    pairs = zip(values, given, called.args, strict=True)
    cast = [context.cast(builder, value, source, wanted) for value, source, wanted in pairs]
    result = context.get_function(target, called)(builder, cast)
    return context.get_dummy_value() if result is None else result


def passed_on(typing: Any, target: Any, *given: Any) -> tuple[Any, Any]:
    """What an intrinsic returns in order to be a call to `target`.

    numba keeps this from one build to the next, where the cards may differ: so a helper is found
    afresh each time.
    """
    source = getattr(getattr(target, "dispatcher", None), "source", None)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return call(context, builder, callee(source) if source else target, given, values)

    return signature(typed(typing, target, *given).return_type, *given), emit


_unfinished: dict[tuple[Any, ...], Any] = {}
_guessing: set[tuple[Any, ...]] = set()


def signature_of(typing: Any, target: Any, given: Any, named: Any) -> Any:
    """As numba would type a call to a helper, and as it does one that is still being compiled."""
    helper = target.dispatcher
    parameters, folded = helper.fold_argument_types(given, named)
    frame = typing.callstack.match(helper.py_func, folded)
    if frame is None:
        return typing.resolve_function_type(target, given, named)
    key = (helper, tuple(folded))
    if key in _guessing:
        raise errors.TypingError("cannot type infer runaway recursion")
    _guessing.add(key)
    try:
        returned = frame.typeinfer.return_types_from_partial()
    finally:
        _guessing.remove(key)
    if returned is None:
        raise errors.TypingError("cannot type infer runaway recursion")
    frame.add_return_type(returned)
    _unfinished[key] = frame.func_id
    return signature(returned, *folded).replace(pysig=parameters)


def unfinished_symbol(context: Any, target: Any, called: Any) -> str | None:
    """If the helper is still being compiled, the name that it will have."""
    helper = target.dispatcher
    if tuple(called.args) in helper.overloads:
        return None
    identity = _unfinished[helper, tuple(called.args)]
    name = funcdesc.qualifying_prefix(identity.modname, identity.func_qualname)
    tags = context.fndesc.abi_tags
    return context.mangler(name, called.args, abi_tags=tags, uid=identity.unique_id)


class _Called(types.Callable):
    """Something that `lowering` knows how to call."""

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, called: Any) -> Any:
        return self


class MakerType(_Called, types.Dummy):
    """A record's class."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"class_{record}")

    @property
    def key(self) -> Any:
        return self.record

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        layout = self.record.layout
        name = layout.cls.__name__
        if args or kws:
            raise refuse(f"write {name}(), and then set its fields", is_slip=bool(args))
        if layout.has_pointers:
            raise refuse(f"{name} has tables or links, so only Python can make one")
        if "__init__" in self.record.methods or "__new__" in self.record.methods:
            raise refuse(
                f"{name} has an __init__: give its fields defaults, or set them afterwards"
            )
        return signature(self.record)


class MethodType(_Called):
    """A method, with the record or row that it was taken from."""

    def __init__(self, target: Any, owner: Any) -> None:
        self.target, self.owner = target, owner
        super().__init__(f"method_of_{owner}")

    @property
    def key(self) -> Any:
        return self.target, self.owner

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        try:
            whole = signature_of(context, self.target, (self.owner, *args), dict(kws))
        except errors.TypingError as error:
            source = getattr(self.target.dispatcher, "source", None)
            if source is None or is_users(source.__code__) or _OUR_REFUSAL.search(str(error)):
                raise
            declared = source.__name__ + parameters_of(source, skipped=1)
            raise refuse(f"these arguments do not fit {declared}", True) from None
        return signature(whole.return_type, *args)


class FunctionsType(_Called):
    """One of several functions, held as its position among them."""

    def __init__(self, targets: tuple[Any, ...]) -> None:
        self.targets = targets
        super().__init__("one_of_functions")

    @property
    def key(self) -> Any:
        return self.targets

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        each = [signature_of(context, target, args, dict(kws)) for target in self.targets]
        returned = context.unify_types(*(called.return_type for called in each))
        if returned is None:
            raise refuse("the functions of this table return values of different kinds")
        return signature(returned, *args)

    def unify(self, typingctx: Any, other: Any) -> Any:
        if isinstance(other, FunctionsType | types.Dispatcher):
            both = {*self.targets, *getattr(other, "targets", (other,))}
            return FunctionsType(tuple(sorted(both, key=id)))
        return None


register_model(MakerType)(models.OpaqueModel)


@register_model(MethodType)
class _MethodModel(models.StructModel):
    def __init__(self, manager: Any, kind: MethodType) -> None:
        super().__init__(manager, kind, [("owner", kind.owner)])


@register_model(FunctionsType)
class _FunctionsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: FunctionsType) -> None:
        super().__init__(manager, kind, WORD)


def bound(builder: Any, owner: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [owner])


def pick(builder: Any, position: Any, values: list[Any]) -> Any:
    """The one of these machine values that stands at a position."""
    picked = values[0]
    for at, value in enumerate(values[1:], 1):
        picked = builder.select(builder.icmp_signed("==", position, WORD(at)), value, picked)
    return picked


@lower_cast(types.Dispatcher, FunctionsType)
def _one_among(context: Any, builder: Any, source: Any, wanted: Any, value: Any) -> Any:
    return WORD(wanted.targets.index(source))


@lower_cast(FunctionsType, FunctionsType)
def _some_among(context: Any, builder: Any, source: Any, wanted: Any, value: Any) -> Any:
    return pick(builder, value, [WORD(wanted.targets.index(each)) for each in source.targets])
