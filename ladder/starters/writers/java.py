from collections.abc import Iterator, Sequence

from ladder.starters.shapes import ListOf, MapOf, Named, Nullable, OneOf, Record, Scalar, Shape
from ladder.starters.writers.common import block_comment, camel, described, members, quoted

# The type, the same as an object, and what gets it from a Json.
_SCALARS = {
    "integer": ("int", "Integer", ".or(0.0).intValue()"),
    "number": ("double", "Double", ".or(0.0)"),
    "string": ("String", "String", '.or("")'),
    "boolean": ("boolean", "Boolean", ".or(false)"),
    "any": ("Json", "Json", ""),
}
# With the methods of Object, which a record may not have as components.
_KEYWORDS = (
    "abstract assert boolean break byte case catch char class const continue default do double "
    "else enum extends false final finally float for goto if implements import instanceof int "
    "interface long native new null package private protected public return short static strictfp "
    "super switch synchronized this throw throws transient true try void volatile while "
    "clone finalize getClass hashCode notify notifyAll toString wait"
)


def write(shapes: Sequence[Named]) -> Iterator[str]:
    choices = [shape for shape in shapes if isinstance(shape, OneOf)]
    yield "import java.util.List;\nimport java.util.Map;\n\nfinal class Game {"
    yield "    /** Of a type that later rules added. */"
    yield f"    record Unknown(String type, Json json){_implements(choices)} {{}}"
    for shape in shapes:
        yield ""
        if isinstance(shape, Record):
            yield from _record(shape, [each for each in choices if shape in each.kinds])
        else:
            yield from _one_of(shape)
    yield "}"


def _implements(choices: list[OneOf]) -> str:
    return f" implements {', '.join(each.name for each in choices)}" if choices else ""


def _record(record: Record, choices: list[OneOf]) -> Iterator[str]:
    fields = list(members(record, camel, _KEYWORDS.split()))
    components = [
        "\n".join(["", *block_comment(described(field), " " * 12), " " * 12])
        + f"{_type(field.held)} {name}"
        for name, field in fields
    ]
    values = [_value(field.held, f"json.get({quoted(field.key)})") for _, field in fields]
    yield from block_comment(record.about, "    ")
    yield f"    record {record.name}({','.join(components)}){_implements(choices)} {{"
    if record.tag:
        yield f"        public String type() {{ return {quoted(record.tag)}; }}\n"
    yield f"        static {record.name} decode(Json json) {{"
    if record.defaults:
        yield f"            json = json.withDefaults({quoted(record.defaults)});"
    arguments = ",".join(f"\n{' ' * 20}{value}" for value in values)
    yield f"            return new {record.name}({arguments});\n        }}\n    }}"


def _one_of(one_of: OneOf) -> Iterator[str]:
    yield f"    sealed interface {one_of.name} {{\n        String type();\n"
    yield f"        static {one_of.name} decode(Json json) {{"
    yield '            String type = json.get("type").or("");\n            return switch (type) {'
    for kind in one_of.kinds:
        yield f"                case {quoted(kind.tag)} -> {kind.name}.decode(json);"
    yield "                default -> new Unknown(type, json);\n            };\n        }\n    }"


def _type(shape: Shape, boxed: bool = False) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS[kind][boxed]
        case Nullable(of):
            return _type(of, boxed=True)
        case ListOf(of):
            return f"List<{_type(of, boxed=True)}>"
        case MapOf(of):
            return f"Map<String, {_type(of, boxed=True)}>"
    return shape.name


def _value(shape: Shape, json: str, depth: int = 1) -> str:
    if isinstance(shape, Scalar):
        return json + _SCALARS[shape.kind][2]
    if isinstance(shape, Named):
        return f"{shape.name}.decode({json})"
    method = {Nullable: "nullable", ListOf: "list", MapOf: "map"}[type(shape)]
    return f"{json}.{method}(j{depth} -> {_value(shape.of, f'j{depth}', depth + 1)})"
