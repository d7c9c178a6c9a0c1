from collections.abc import Iterator, Sequence

from ladder.starters.shapes import ListOf, MapOf, Named, Nullable, OneOf, Record, Scalar, Shape
from ladder.starters.writers.common import comment, described, members, quoted, snake

_SCALARS = {
    "integer": "long",
    "number": "double",
    "string": "std::string",
    "boolean": "bool",
    "any": "Json",
}
# With the macros that a field might be called after.
_KEYWORDS = (
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
    "co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float "
    "for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator "
    "or or_eq private protected public register reinterpret_cast requires return short signed "
    "sizeof static static_assert static_cast struct switch template this thread_local throw true "
    "try typedef typeid typename union unsigned using virtual void volatile while xor xor_eq "
    "errno linux stderr stdin stdout unix"
)


def write(shapes: Sequence[Named]) -> Iterator[str]:
    yield '#pragma once\n#include "json.hpp"'
    for shape in shapes:
        yield ""
        yield from _record(shape) if isinstance(shape, Record) else _one_of(shape)


def _record(record: Record) -> Iterator[str]:
    fields = list(members(record, snake, _KEYWORDS.split()))
    yield from comment(record.about, "///")
    yield f"struct {record.name} {{"
    for name, field in fields:
        yield from comment(described(field), "    ///")
        yield f"    {_type(field.held)} {name}{{}};"
    yield "};"
    if not fields:
        yield f"inline void decode(const Json&, {record.name}&) {{}}"
        return
    if record.defaults:
        yield f"inline void decode(const Json& sent, {record.name}& into) {{"
        yield f"    const Json json = sent.with_defaults({quoted(record.defaults)});"
    else:
        yield f"inline void decode(const Json& json, {record.name}& into) {{"
    yield from (f"    decode(json[{quoted(field.key)}], into.{name});" for name, field in fields)
    yield "}"


def _one_of(one_of: OneOf) -> Iterator[str]:
    # A std::variant of this many kinds would add seconds to every build.
    yield "/// At most one `as_` gives a value. For a type that later rules add, none does."
    yield f"struct {one_of.name} {{\n    std::string type;\n    Json json;\n"
    for kind in one_of.kinds:
        value = f"decode_if<{kind.name}>(type == {quoted(kind.tag)}, json)"
        yield f"    std::optional<{kind.name}> as_{snake(kind.name)}() const {{ return {value}; }}"
    yield "};"
    yield f"inline void decode(const Json& json, {one_of.name}& into) {{"
    yield '    into = {json["type"].text, json};\n}'


def _type(shape: Shape) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS[kind]
        case Nullable(of):
            return f"std::optional<{_type(of)}>"
        case ListOf(of):
            return f"std::vector<{_type(of)}>"
        case MapOf(of):
            return f"std::map<std::string, {_type(of)}>"
    return shape.name
