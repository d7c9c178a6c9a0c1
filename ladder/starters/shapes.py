"""A game's JSON Schemas and the protocol's messages, as the few shapes that every language has."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from engines.messages import Decide, Start
from engines.records import Outcome

Schema = dict[str, Any]

# Ours, and those that the generated code needs from its language.
_RESERVED = (
    "View Options Components Move Event Start Decide Simulated Outcome Clock Limits Request "
    "Json Decode Unknown Game Type UnmarshalJSON String Vec Option Some None Self BTreeMap "
    "List Map Object Integer Double Boolean Record EOF NULL FILE"
)


class Scalar(Struct, frozen=True):
    # "integer", "number", "string", "boolean", or "any" for JSON of no one shape.
    kind: str
    choices: tuple[str, ...] = ()


class Nullable(Struct, frozen=True):
    of: "Shape"


class ListOf(Struct, frozen=True):
    of: "Shape"


class MapOf(Struct, frozen=True):
    of: "Shape"


class Field(Struct, frozen=True):
    key: str
    shape: "Shape"
    about: str
    may_be_absent: bool
    # What it is when absent, as JSON, if its record leaves out the fields that have their default.
    default: str = ""

    @property
    def held(self) -> "Shape":
        """For a language in which absent and null are one."""
        is_wrapped = self.may_be_absent and not isinstance(self.shape, Nullable)
        return Nullable(self.shape) if is_wrapped else self.shape

    @property
    def needs_default(self) -> bool:
        """Whether the zero or empty value that stands for an absent field would be wrong."""
        is_plain = isinstance(self.shape, Scalar | ListOf | MapOf) and self.shape != ANY
        zeros = ("0", "0.0", "false", '""', "[]", "{}") if is_plain else ()
        return self.default not in ("", "null", *zeros)


class Record(Struct, eq=False):
    name: str
    about: str
    # Its `type`, which is not among the fields. Empty if it has none.
    tag: str
    fields: tuple[Field, ...]

    @property
    def defaults(self) -> str:
        """A JSON object of those that a reader must fill in, or nothing if there are none."""
        pairs = [f"{_json(each.key)}:{each.default}" for each in self.fields if each.needs_default]
        return f"{{{','.join(pairs)}}}" if pairs else ""


class OneOf(Struct, eq=False):
    """Records told apart by their `type`. Later rules may add more."""

    name: str
    kinds: tuple[Record, ...]


Shape = Scalar | Nullable | ListOf | MapOf | Record | OneOf
Named = Record | OneOf
ANY = Scalar("any")


class Simulated(Struct, kw_only=True):
    """The result of a request to the simulator. Only the fields that its `op` gives are filled."""

    state: int
    to_act: int | None
    move_count: int
    turn: int
    moves: Any
    events: Any
    view: Any = UNSET
    values: list[float]
    outcome: Outcome | UnsetType = UNSET
    decisions: int
    index: int
    shortlist: list[int]
    observation: list[int]
    action_ids: list[int]
    encoding_version: int
    version: int
    size: int
    slices: dict[str, Any]
    actions: list[Any]
    error: str | UnsetType = UNSET


def named_shapes(schemas: Mapping[str, Schema], terse: Collection[str] = ()) -> list[Named]:
    """Of `Game.schemas()`, and of the messages. Each comes after those that it is made of.

    `terse` has the titles of the records that are sent without the fields that have their default.
    """
    reader = _Reader(terse)
    options = reader.root(schemas["options"], "Options")
    components = reader.root(schemas["components"], "Components")
    moves = ListOf(reader.root_kinds(schemas["move"], "Move"))
    events = ListOf(reader.root_kinds(schemas["event"], "Event"))
    view = reader.root(schemas["view"], "View")
    reader.taken -= {"Outcome", "Clock", "Limits"}
    reader.root(msgspec.json.schema(Start), "Start", options=options, components=components)
    for message in (Decide, Simulated):
        schema = msgspec.json.schema(message)
        reader.root(schema, message.__name__, view=view, moves=moves, events=events)
    return list(reader.named.values())


def words(name: str) -> list[str]:
    """Of a name in any style, less what an identifier cannot hold. The first is no number."""
    found = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return found if found and not found[0].isdigit() else ["n", *found]


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in words(name))


class _Reader:
    def __init__(self, terse: Collection[str]) -> None:
        self._terse = terse
        # By what they are made of, since each schema has its own copy of those that it shares.
        self.named: dict[object, Named] = {}
        self.taken = set(_RESERVED.split())
        self._definitions: dict[str, Schema] = {}
        self._read: dict[str, Shape] = {}
        self._subject = ""

    def root(self, schema: Schema, name: str, **given: Shape) -> Record:
        self._begin(schema, name)
        key = _referred(schema)
        self._read[key] = ANY
        return self._record(self._definitions.get(key, {}), name, given)

    def root_kinds(self, schema: Schema, name: str) -> OneOf:
        self._begin(schema, name)
        shapes = (self._shape(each, name) for each in _alternatives(schema))
        kinds = tuple(each for each in shapes if isinstance(each, Record) and each.tag)
        self.named[frozenset(kinds)] = one_of = OneOf(name, kinds)
        return one_of

    def _begin(self, schema: Schema, subject: str) -> None:
        self._definitions, self._read, self._subject = schema.get("$defs", {}), {}, subject

    def _shape(self, schema: Schema, hint: str) -> Shape:
        """`hint` names a choice among records, which a schema leaves nameless."""
        kind = schema.get("type")
        if key := _referred(schema):
            if key not in self._read:
                # Where a record holds its own kind, that part stays JSON.
                self._read[key] = ANY
                self._read[key] = self._shape(self._definitions[key], hint)
            return self._read[key]
        if "anyOf" in schema or "enum" in schema:
            return self._either(list(_alternatives(schema)), hint)
        if "properties" in schema:
            return self._record(schema, "", {})
        if kind == "object":
            return MapOf(self._shape(schema.get("additionalProperties") or {}, hint))
        if kind == "array":
            items = schema.get("prefixItems") or [schema.get("items") or {}]
            shapes = [self._shape(each, hint.removesuffix("s")) for each in items]
            return ListOf(shapes[0] if len(set(shapes)) == 1 else ANY)
        return Scalar(kind) if kind in ("integer", "number", "string", "boolean") else ANY

    def _either(self, alternatives: list[Schema], hint: str) -> Shape:
        present = [each for each in alternatives if each.get("type") != "null"]
        shapes = list(dict.fromkeys(self._shape(each, hint) for each in present))
        kinds = tuple(each for each in shapes if isinstance(each, Record) and each.tag)
        shape: Shape = ANY
        if shapes == [Scalar("string")] and all("const" in each for each in present):
            shape = Scalar("string", tuple(each["const"] for each in present))
        elif len(shapes) == 1:
            shape = shapes[0]
        elif set(shapes) == {Scalar("integer"), Scalar("number")}:
            shape = Scalar("number")
        elif kinds and len(kinds) == len(shapes):
            if frozenset(kinds) not in self.named:
                self.named[frozenset(kinds)] = OneOf(self._free_name(hint), kinds)
            shape = self.named[frozenset(kinds)]
        return Nullable(shape) if len(present) < len(alternatives) and shape != ANY else shape

    def _record(self, schema: Schema, name: str, given: Mapping[str, Shape]) -> Record:
        properties = dict(schema.get("properties", {}))
        tags = properties.get("type", {}).get("enum", [])
        is_tagged = len(tags) == 1 and isinstance(tags[0], str)
        tag = properties.pop("type")["enum"][0] if is_tagged else ""
        title = schema.get("title", "")
        fields = tuple(
            Field(
                key,
                given.get(key) or self._shape(each, key),
                each.get("description", ""),
                key not in schema.get("required", ()) and "default" not in each,
                _json(each["default"]) if "default" in each and title in self._terse else "",
            )
            for key, each in properties.items()
        )
        known = self.named.get(made_of := (title, tag, fields))
        if isinstance(known, Record) and not name:
            return known
        record = Record(name or self._free_name(title), schema.get("description", ""), tag, fields)
        # Two roots may be one type, and each needs its own name.
        self.named[name if known else made_of] = record
        return record

    def _free_name(self, wanted: str) -> str:
        plain = pascal(wanted)
        numbered = (f"{plain}{number}" for number in itertools.count(2))
        names = itertools.chain([plain, plain + self._subject], numbered)
        self.taken.add(name := next(each for each in names if each not in self.taken))
        return name


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _referred(schema: Schema) -> str:
    return schema.get("$ref", "").removeprefix("#/$defs/")


def _alternatives(schema: Schema) -> Iterator[Schema]:
    types = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
    if "anyOf" in schema:
        for each in schema["anyOf"]:
            yield from _alternatives(each)
    elif "enum" in schema:
        yield from ({"type": types.get(type(each)), "const": each} for each in schema["enum"])
    else:
        yield schema
