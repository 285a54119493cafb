"""Typed views of the command's JSON."""

import copy
import json
import operator
import os
import typing
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar


def _plain(value: Any) -> Any:
    """What the json module cannot write by itself, such as NumPy's numbers."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__index__"):
        return operator.index(value)
    raise ValueError(f"expected a number, text, a list or a dict, not {value!r}")


def to_json(request: Mapping[str, Any]) -> str:
    return json.dumps(request, default=_plain)


def _record_type(hint: Any) -> "type[Record] | None":
    """The class in a hint such as `list[Advice] | None`."""
    if isinstance(hint, type) and not typing.get_args(hint):
        return hint if issubclass(hint, Record) else None
    return next(filter(None, map(_record_type, typing.get_args(hint))), None)


def _field(key: str, hint: Any) -> property:
    record = _record_type(hint)

    def read(self: "Record") -> Any:
        value = self._json.get(key)
        if record is None or value is None:
            return value
        return [record(item) for item in value] if isinstance(value, list) else record(value)

    return property(read)


class Record:
    """Each annotation of a subclass becomes an attribute that reads that key, or gives None if it is absent."""

    __slots__ = ("_json",)
    # The keys that `repr` shows. By default it shows all.
    _shown: ClassVar[tuple[str, ...]] = ()

    def __init__(self, data: dict[str, Any]) -> None:
        self._json = data

    def __init_subclass__(cls) -> None:
        for key, hint in typing.get_type_hints(cls).items():
            if not key.startswith("_") and not hasattr(cls, key):
                setattr(cls, key, _field(key, hint))

    def to_dict(self) -> dict[str, Any]:
        """The answer as the command's JSON has it."""
        return copy.deepcopy(self._json)

    def __getitem__(self, key: str) -> Any:
        return self._json[key]

    def __contains__(self, key: object) -> bool:
        return key in self._json

    def __eq__(self, other: object) -> bool:
        return self._json == (other._json if isinstance(other, Record) else other)

    def __repr__(self) -> str:
        def brief(key: str) -> str:
            value = getattr(self, key, self._json.get(key))
            return f"{key}=<{len(value)} items>" if isinstance(value, list) and len(value) > 5 else f"{key}={value!r}"

        keys = [key for key in self._shown or self._json if key in self._json]
        return f"{type(self).__name__}({', '.join(map(brief, keys))})"
