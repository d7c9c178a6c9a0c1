from collections.abc import Iterator, Sequence

from ladder.starters.shapes import (
    ListOf,
    MapOf,
    Named,
    Nullable,
    OneOf,
    Record,
    Scalar,
    Shape,
    pascal,
)
from ladder.starters.writers.common import comment, described, members, quoted

_SCALARS = {"integer": "int", "number": "float64", "boolean": "bool"}


def write(shapes: Sequence[Named]) -> Iterator[str]:
    yield "\npackage main"
    for shape in shapes:
        yield ""
        yield from _record(shape) if isinstance(shape, Record) else _one_of(shape)


def _record(record: Record) -> Iterator[str]:
    yield from comment(record.about, "//")
    yield f"type {record.name} struct {{"
    for name, field in members(record, pascal):
        yield from comment(described(field), "\t//")
        yield f"\t{name} {_type(field.held)} `json:{quoted(field.key)}`"
    yield "}"
    if record.defaults:
        yield f"\nfunc (into *{record.name}) UnmarshalJSON(data []byte) error {{"
        yield f"\ttype plain {record.name}"
        yield f"\tdecode(withDefaults(data, {quoted(record.defaults)}), (*plain)(into))"
        yield "\treturn nil\n}"


def _one_of(one_of: OneOf) -> Iterator[str]:
    yield "// At most one of the pointers is set. For a Type that later rules add, none is."
    yield f"type {one_of.name} struct {{\n\tType string"
    yield from (f"\t{kind.name} *{kind.name}" for kind in one_of.kinds)
    yield f"}}\n\nfunc (into *{one_of.name}) UnmarshalJSON(data []byte) error {{"
    yield "\tswitch into.Type = typeOf(data); into.Type {"
    for kind in one_of.kinds:
        yield f"\tcase {quoted(kind.tag)}:\n\t\tdecode(data, &into.{kind.name})"
    yield "\t}\n\treturn nil\n}"


def _type(shape: Shape) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS.get(kind, kind)
        case Nullable(of):
            return _type(of) if isinstance(of, ListOf | MapOf) else f"*{_type(of)}"
        case ListOf(of):
            return f"[]{_type(of)}"
        case MapOf(of):
            return f"map[string]{_type(of)}"
    return shape.name
