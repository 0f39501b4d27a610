"""Reading what a server sent, when the server may be of a later release than the reader."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from msgspec import Struct, ValidationError, convert, structs

from klondike_engine.game.rules import Rules

T = TypeVar("T")


def convert_tolerantly(fields: object, kind: type[T]) -> T:
    """As ``msgspec.convert``, but unknown fields, unknown names and wider ranges are let through.

    The same classes judge what clients send and what is stored, so they stay strict themselves.
    A field that is missing or of the wrong type is still a ValidationError.
    """
    try:
        return convert(fields, kind)
    except ValidationError:
        with suppress(ValidationError):
            return cast("T", _by_parts(fields, kind))
        raise


def _by_parts(value: Any, kind: Any) -> object:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin is Annotated:
        return convert_tolerantly(value, parts[0])
    if origin is Literal:
        return convert(value, type(parts[0]))
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(ValidationError):
                return convert_tolerantly(value, part)
    elif isinstance(value, list) and parts:
        if origin is list or (origin is tuple and parts[-1] is ...):
            return origin(convert_tolerantly(item, parts[0]) for item in value)
        if origin is tuple and len(value) == len(parts):
            return tuple(map(convert_tolerantly, value, parts))
    elif isinstance(value, dict):
        if origin is dict:
            return {key: convert_tolerantly(item, parts[1]) for key, item in value.items()}
        if origin is Rules:
            return _rules(value)
        if isinstance(origin, type) and issubclass(origin, Struct):
            return _struct(value, origin, _fields(kind))
    raise ValidationError


_fields = cache(structs.fields)


def _struct(
    given: Mapping[str, object], kind: type[Struct], fields: tuple[structs.FieldInfo, ...]
) -> Struct:
    config = kind.__struct_config__
    mistaken = config.tag_field is not None and given.get(config.tag_field) != config.tag
    if mistaken or any(field.required and field.encode_name not in given for field in fields):
        raise ValidationError
    known = (field for field in fields if field.encode_name in given)
    return kind(**{f.name: convert_tolerantly(given[f.encode_name], f.type) for f in known})


def _rules(given: Mapping[str, object]) -> Rules:
    """The engine cannot play by a rule that it does not know. The server still judges by it."""
    known: dict[str, object] = {}
    for rule, value in given.items():
        with suppress(ValidationError):
            convert({rule: value}, Rules)
            known[rule] = value
    return convert(known, Rules)
