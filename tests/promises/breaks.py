"""What would stop a program, written against an old surface, from working with a new one.

Each function yields the breaks in words. Additions that ask nothing of the program are none.
"""


class Schemas:
    """Compares JSON Schemas of what a program `sends`, or else of what it receives."""

    def __init__(self, old_root, new_root, sends):
        self.old_root, self.new_root, self.sends = old_root, new_root, sends

    def breaks(self, old, new, where):
        olds, news = _forms(old, self.old_root), _forms(new, self.new_root)
        old_types, new_types = ({form.get("type") for form in forms} for forms in (olds, news))
        if not self.sends and None not in old_types and new_types - old_types:
            yield f"{where} may now be {new_types - old_types}"
        for form in olds:
            # One of the new forms must carry on each old one.
            tries = [list(self._form_breaks(form, other, where)) for other in news]
            yield from min(tries, key=len)

    def _form_breaks(self, old, new, where):
        if old.get("type") != new.get("type"):
            yield f"{where} was {old.get('type')}, and is {new.get('type')}"
            return
        if "enum" in new and (lost := set(old.get("enum", ["any value"])) - set(new["enum"])):
            yield f"{where} lost {lost}"
        was, now = set(old.get("required", [])), set(new.get("required", []))
        if changed := now - was if self.sends else was - now:
            yield f"{where} changed whether {changed} must be there"
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.breaks(field, new["properties"][name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is gone"
        for key in ("items", "additionalProperties"):
            if isinstance(old.get(key), dict):
                yield from self.breaks(old[key], new.get(key) or {}, f"{where}[]")
        for index, item in enumerate(old.get("prefixItems", [])):
            items = dict(enumerate(new.get("prefixItems", [])))
            yield from self.breaks(item, items.get(index, {}), f"{where}[{index}]")


def _forms(schema, root):
    """The plain schemas that a value may fit, with references followed."""
    forms = [{"type": "null"}] if schema.get("nullable") else []
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        return forms + _forms(target, root)
    parts = [part for key in ("anyOf", "oneOf", "allOf") for part in schema.get(key, [])]
    return forms + ([form for part in parts for form in _forms(part, root)] or [schema])


def _kept(old, new, where):
    """Pairs what is in both; the rest is yielded with no partner."""
    for name, value in old.items():
        yield f"{where} {name}".strip(), value, new.get(name)


def openapi(old, new):
    sent, received = Schemas(old, new, sends=True), Schemas(old, new, sends=False)
    for path, methods, new_methods in _kept(old["paths"], new["paths"], ""):
        for where, call, new_call in _kept(methods, new_methods or {}, path):
            if new_call is None:
                yield f"{where} is gone"
                continue
            yield from sent.breaks(_query(call), _query(new_call), where)
            yield from _bodies(
                sent, call.get("requestBody", {}), new_call.get("requestBody"), where
            )
            for status, body, new_body in _kept(call["responses"], new_call["responses"], where):
                yield from _bodies(received, body, new_body, status)


def _query(call):
    parameters = call.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in parameters},
        "required": [each["name"] for each in parameters if each.get("required")],
    }


def _bodies(schemas, old, new, where):
    if old and new is None:
        yield f"{where} is gone"
        return
    for kind, body, new_body in _kept(
        old.get("content", {}), (new or {}).get("content", {}), where
    ):
        if new_body is None:
            yield f"{kind} is gone"
        else:
            yield from schemas.breaks(body["schema"], new_body["schema"], kind)


def proto(old, new, where="bot.proto"):
    """Everything stays as it is, and lists of named things may grow."""
    for place, value, new_value in _kept(old, new, where):
        if isinstance(value, list) and isinstance(value[0], dict):
            olds, news = (
                {each["name"]: each for each in side} for side in (value, new_value or [])
            )
            yield from proto(olds, news, place)
        elif isinstance(value, dict):
            yield from proto(value, new_value or {}, place)
        elif value != new_value:
            yield f"{place} was {value}, and is {new_value}"


def _documents(old, new, where, sent):
    for place, schema, new_schema in _kept(old, new, where):
        if new_schema is None:
            yield f"{place} is gone"
        else:
            schemas = Schemas(schema, new_schema, sends=place.split()[-1] in sent)
            yield from schemas.breaks(schema, new_schema, place)


def games(old, new):
    for game, schemas, new_schemas in _kept(old, new, ""):
        yield from _documents(schemas, new_schemas or {}, game, sent={"options"})


def stdio(old, new):
    return _documents(old, new, "", sent={"Ready", "Choice", "Simulate", "Request"})


def commands(old, new):
    for name, command, new_command in _kept(old, new, "ladder"):
        if new_command is None or not set(command["flags"]) <= set(new_command["flags"]):
            yield f"{name} is gone, or has lost a flag"
        elif len(new_command["required"]) > len(command["required"]):
            yield f"{name} needs more arguments"


def python(old, new):
    for name, value, new_value in _kept(old, new, ""):
        names = value["parameters"]
        if new_value is None or new_value["parameters"][: len(names)] != names:
            yield f"{name} is gone, or has other parameters"
        elif not set(new_value["required"]) <= set(value["required"]):
            yield f"{name} needs more arguments"


def holds(new, old):
    """Whether all of an old answer is in the new one, which may have more fields."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
