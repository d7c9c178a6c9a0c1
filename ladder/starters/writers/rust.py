from collections.abc import Iterator, Sequence

from ladder.starters.shapes import ListOf, MapOf, Named, Nullable, OneOf, Record, Scalar, Shape
from ladder.starters.writers.common import comment, described, members, quoted, snake

_SCALARS = {"integer": "i64", "number": "f64", "string": "String", "boolean": "bool", "any": "Json"}
_KEYWORDS = (
    "abstract as async await become box break const continue crate do dyn else enum extern false "
    "final fn for gen if impl in let loop macro match mod move mut override priv pub ref return "
    "self static struct super trait true try type typeof unsafe unsized use virtual where while "
    "yield"
)
_DERIVE = "#[derive(Clone, Debug, PartialEq)]"


def write(shapes: Sequence[Named]) -> Iterator[str]:
    yield "#![allow(dead_code, non_snake_case, unused_variables)]"
    yield "use crate::json::{Decode, Json};\nuse std::collections::BTreeMap;"
    for shape in shapes:
        yield ""
        yield from _record(shape) if isinstance(shape, Record) else _one_of(shape)


def _record(record: Record) -> Iterator[str]:
    fields = list(members(record, snake, _KEYWORDS.split()))
    yield from comment(record.about, "///")
    yield f"{_DERIVE}\npub struct {record.name} {{"
    for name, field in fields:
        yield from comment(described(field), "    ///")
        yield f"    pub {name}: {_type(field.held)},"
    yield "}"
    values = (f"    {name}: json.field({quoted(field.key)})," for name, field in fields)
    body = ["Self {", *values, "}"]
    if record.defaults:
        body.insert(0, f"let json = json.with_defaults({quoted(record.defaults)});")
    yield from _decoder(record, body)


def _one_of(one_of: OneOf) -> Iterator[str]:
    yield f"{_DERIVE}\npub enum {one_of.name} {{"
    yield from (f"    {kind.name}({kind.name})," for kind in one_of.kinds)
    yield "    /// Of a type that later rules added.\n    Unknown(String, Json),\n}"
    yield f"\nimpl {one_of.name} {{\n    /// Its `type` in the protocol."
    yield "    pub fn kind(&self) -> &str {\n        match self {"
    yield from (f"            Self::{kind.name}(_) => {quoted(kind.tag)}," for kind in one_of.kinds)
    yield "            Self::Unknown(kind, _) => kind,\n        }\n    }\n}"
    arms = [
        *(f"    {quoted(k.tag)} => Self::{k.name}(Decode::decode(json))," for k in one_of.kinds),
        "    kind => Self::Unknown(kind.to_owned(), json.clone()),",
    ]
    yield from _decoder(one_of, ['match json.field::<String>("type").as_str() {', *arms, "}"])


def _decoder(shape: Named, body: list[str]) -> Iterator[str]:
    yield f"\nimpl Decode for {shape.name} {{\n    fn decode(json: &Json) -> Self {{"
    yield from (f"        {line}" for line in body)
    yield "    }\n}"


def _type(shape: Shape) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS[kind]
        case Nullable(of):
            return f"Option<{_type(of)}>"
        case ListOf(of):
            return f"Vec<{_type(of)}>"
        case MapOf(of):
            return f"BTreeMap<String, {_type(of)}>"
    return shape.name
