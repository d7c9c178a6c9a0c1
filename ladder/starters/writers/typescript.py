import re
from collections.abc import Iterator, Sequence

from ladder.starters.shapes import ListOf, MapOf, Named, Nullable, OneOf, Record, Scalar, Shape
from ladder.starters.writers.common import block_comment, quoted

_SCALARS = {"integer": "number", "any": "unknown"}


def write(shapes: Sequence[Named]) -> Iterator[str]:
    for shape in shapes:
        yield ""
        yield from _record(shape) if isinstance(shape, Record) else _one_of(shape)


def _record(record: Record) -> Iterator[str]:
    yield from block_comment(record.about, "")
    yield f"export interface {record.name} {{"
    if record.tag:
        yield f"  type: {quoted(record.tag)};"
    for field in record.fields:
        key = field.key if re.fullmatch(r"[A-Za-z_]\w*", field.key, re.A) else quoted(field.key)
        if_absent = f" If absent, it is {field.default}." if field.default else ""
        yield from block_comment(field.about + if_absent, "  ")
        mark = "?" if field.may_be_absent or field.default else ""
        yield f"  {key}{mark}: {_type(field.shape)};"
    yield "}"


def _one_of(one_of: OneOf) -> Iterator[str]:
    yield "/** Test `type` to tell which. Later rules may add others, so skip any that is new. */"
    names = [kind.name for kind in one_of.kinds] or ["{ type: string }"]
    yield f"export type {one_of.name} =" + "".join(f"\n  | {name}" for name in names) + ";"


def _type(shape: Shape) -> str:
    match shape:
        case Scalar(kind, choices):
            return " | ".join(map(quoted, choices)) or _SCALARS.get(kind, kind)
        case Nullable(of):
            return f"{_type(of)} | null"
        case ListOf(of):
            return f"({_type(of)})[]" if "|" in _type(of) else f"{_type(of)}[]"
        case MapOf(of):
            return f"Record<string, {_type(of)}>"
    return shape.name
