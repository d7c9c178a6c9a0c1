"""Names, comments and strings, which languages write much alike."""

import json
import textwrap
from collections.abc import Callable, Collection, Iterator

from ladder.starters.shapes import Field, ListOf, MapOf, Nullable, Record, Scalar, pascal, words


def snake(name: str) -> str:
    return "_".join(words(name)).lower()


def camel(name: str) -> str:
    joined = pascal(name)
    return joined[0].lower() + joined[1:]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def members(
    record: Record, style: Callable[[str], str], keywords: Collection[str] = ()
) -> Iterator[tuple[str, Field]]:
    """Each field with its identifier, which ends in _ if it is a keyword or is taken."""
    taken = set(keywords)
    for field in record.fields:
        name = style(field.key)
        while name in taken:
            name += "_"
        taken.add(name)
        yield name, field


def described(field: Field) -> str:
    """With its choices, since it is held as text so that later rules may add to them."""
    shape = field.shape
    while isinstance(shape, Nullable | ListOf | MapOf):
        shape = shape.of
    choices = shape.choices if isinstance(shape, Scalar) else ()
    return f"{field.about} One of: {', '.join(choices)}." if choices else field.about


def comment(text: str, prefix: str) -> list[str]:
    # A backslash would join two lines in C++, and start an escape in Java.
    plain = " ".join(text.replace("\\", "/").replace("*/", "* /").split())
    return [f"{prefix} {line}" for line in textwrap.wrap(plain, 96 - len(prefix))]


def block_comment(text: str, indent: str) -> list[str]:
    lines = comment(text, f"{indent} *")
    if len(lines) == 1:
        return [f"{indent}/**{lines[0].removeprefix(f'{indent} *')} */"]
    return [f"{indent}/**", *lines, f"{indent} */"] if lines else []
