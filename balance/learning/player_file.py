"""A learned player as bytes: a safetensors file, which holds numbers and JSON and nothing else.

Every key written here is part of the format. `docs/learning.md` describes it.
"""

from __future__ import annotations

import dataclasses
import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pydantic

from balance import __version__
from balance.errors import InputError
from balance.learning.choices import CHOICE
from balance.learning.network import NARROW, WIDE, Encoding, Feature, Network, aligned

FORMAT = 1
_LAYERS = ("inputs", "middle", "outputs")
_WORD = range(-(1 << 63), 1 << 63)
_FURTHEST_END = 1 << 62


class Rules(pydantic.BaseModel, frozen=True):
    """Those that it learned under."""

    version: int = 1
    code: str = ""
    """A digest of the author's source, or empty."""
    settings: dict[str, Any] = {}


class Base(pydantic.BaseModel, frozen=True):
    """The strategy that it corrects, or that makes the decisions which it did not learn."""

    name: str = ""
    path: str = ""
    """Of its file, if it has one, from the player's own folder."""
    values: dict[str, bool | int | float | str] = {}
    versions: dict[str, int] = {}
    code: str = ""


class About(pydantic.BaseModel, frozen=True):
    game: str
    rules: Rules = Rules()
    base: Base = Base()
    goal: str = ""
    mixes: bool = False
    games: Annotated[int, pydantic.Field(ge=0)] = 0
    """That it was trained on."""
    warnings: list[str] = []
    """From its training, to be given wherever it plays."""
    release: str = __version__


_SEEN = pydantic.TypeAdapter(tuple[Feature, ...])
_TRAITS = pydantic.TypeAdapter(dict[str, tuple[Feature, ...]])


@dataclass(frozen=True, eq=False)
class PlayerFile:
    about: About
    network: Network
    content: bytes

    @property
    def digest(self) -> str:
        """Of all that decides how it plays, but for its base."""
        return _checksum([*_layers(self.network).values(), _text(self._facts)]).hex()[:32]

    @property
    def _facts(self) -> dict[str, Any]:
        return {"mixes": self.about.mixes, **_described(self.network.encoding)}


def encode(about: About, network: Network) -> PlayerFile:
    from safetensors.numpy import save

    data = {"format": FORMAT, **about.model_dump(), **_described(network.encoding)}
    arrays = {"about": _text(data), **_layers(network)}
    checksum = np.frombuffer(_checksum(list(arrays.values())), np.uint8)
    return PlayerFile(about, network, save(arrays | {"checksum": checksum}))


def decode(content: bytes, name: str) -> PlayerFile:
    """`name` is for the refusal. Whatever is returned is safe for compiled code to play by."""
    from safetensors import SafetensorError
    from safetensors.numpy import load

    damaged = InputError(
        f"{name} is damaged, or is not a learned player. Use another copy, or make it again with "
        "balance learn."
    )
    try:
        arrays = load(content)
        data = json.loads(arrays["about"].tobytes())
        if type(data["format"]) is int and data["format"] > FORMAT:
            raise InputError(
                f"{name} is a player of format {data['format']}, and this version of balance "
                f"reads up to {FORMAT}. Install a later version."
            )
        layers = [arrays[each] for each in _LAYERS]
        if arrays["checksum"].tobytes() != _checksum([arrays["about"], *layers]):
            raise damaged
        seen, traits = _SEEN.validate_python(data["seen"]), _TRAITS.validate_python(data["traits"])
        network = Network(Encoding(seen, traits), *map(aligned, layers))
        about = About.model_validate(data)
    except InputError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise damaged from None
    if not _is_sound(network):
        raise damaged
    return PlayerFile(about, network, content)


def _is_sound(network: Network) -> bool:
    encoding = network.encoding
    for each in (*encoding.seen, *encoding.read, *encoding.all_traits):
        if each.parts and each.rows != math.prod(part.rows for part in each.parts):
            return False
        if not (0 <= each.shift < 64 and each.low <= each.high):
            return False
        if not all(number in _WORD for number in (each.low, each.high, each.usual)):
            return False
        if abs(each.first) > _FURTHEST_END or (each.labels and (each.shift or each.low < -1024)):
            return False
    if not all(own and own[0].source == CHOICE for own in encoding.traits.values()):
        return False
    if any(each.parts for each in (*encoding.read, *encoding.all_traits)):
        return False
    shapes = [(encoding.input_starts[-1], WIDE), (WIDE + 1, NARROW)]
    shapes.append((encoding.output_starts[-1], NARROW))
    layers = _layers(network).values()
    return [each.shape for each in layers] == shapes and all(e.dtype == np.int16 for e in layers)


def _described(encoding: Encoding) -> dict[str, Any]:
    def listed(features: tuple[Feature, ...]) -> list[dict[str, Any]]:
        return list(map(dataclasses.asdict, features))

    traits = {name: listed(own) for name, own in encoding.traits.items()}
    return {"seen": listed(encoding.seen), "traits": traits}


def _layers(network: Network) -> dict[str, np.ndarray]:
    return {name: getattr(network, name) for name in _LAYERS}


def _text(data: Mapping[str, Any]) -> np.ndarray:
    return np.frombuffer(json.dumps(data).encode(), np.uint8)


def _checksum(arrays: list[np.ndarray]) -> bytes:
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).digest()
