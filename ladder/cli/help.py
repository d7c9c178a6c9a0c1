"""How every command shows its help. Typer's own names Python's types, differently each release."""

import inspect
from pathlib import Path
from typing import Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_in_usage(each) for each in self.params if _is_argument(each))]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write(self, ctx, formatter, {})


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        rows = [
            (name, _paragraphs(command)[0])
            for name in self.list_commands(ctx)
            if (command := self.get_command(ctx, name)) and not command.hidden
        ]
        _write(self, ctx, formatter, {"Commands": rows})


def tidied(app: typer.Typer) -> typer.Typer:
    """Gives the app's commands this help, so that none of them has to ask for it."""
    app.info.cls = Group
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        tidied(group.typer_instance or typer.Typer())
    return app


def _write(command: Any, ctx: Any, formatter: Any, commands: dict[str, list[Any]]) -> None:
    command.format_usage(ctx, formatter)
    for paragraph in _paragraphs(command):
        formatter.write_paragraph()
        formatter.write_text(paragraph)
    shown = [each for each in command.get_params(ctx) if not each.hidden]
    arguments = [(_name(each), _about(each)) for each in shown if _is_argument(each)]
    options = [(_flags(command, each), _about(each)) for each in shown if not _is_argument(each)]
    for heading, rows in ({"Arguments": arguments, "Options": options} | commands).items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows)


def _paragraphs(command: Any) -> list[str]:
    return [" ".join(each.split()) for each in inspect.cleandoc(command.help or "").split("\n\n")]


def _is_argument(parameter: Any) -> bool:
    return parameter.param_type_name == "argument"


def _name(argument: Any) -> str:
    return (argument.metavar or argument.name.upper()).strip("[].")


def _in_usage(argument: Any) -> str:
    name = _name(argument) if argument.required else f"[{_name(argument)}]"
    return name if argument.nargs == 1 else f"{name}..."


def _flags(command: Any, option: Any) -> str:
    flags = " / ".join([*option.opts, *option.secondary_opts])
    if option.is_flag:
        return flags
    annotation = inspect.signature(command.callback).parameters[option.name].annotation
    last_word = option.opts[0].rpartition("-")[2].upper()
    return f"{flags} {option.metavar or _value_of(annotation) or last_word}"


def _value_of(annotation: Any) -> str:
    if annotation in (int, float):
        return "N"
    if annotation is Path:
        return "PATH"
    # The type comes first in `Annotated[...]`, `... | None` and `list[...]`.
    return _value_of(inner[0]) if (inner := get_args(annotation)) else ""


def _bounds(parameter: Any) -> str:
    # Older releases of Typer keep them on the parameter's type.
    ranged = parameter if hasattr(parameter, "min") else parameter.type
    low, high = getattr(ranged, "min", None), getattr(ranged, "max", None)
    if high is None:
        return "" if low is None else f"at least {low}"
    return f"at most {high}" if low is None else f"{low} to {high}"


def _default(parameter: Any) -> str:
    value = parameter.default
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    if isinstance(value, bool):
        return (parameter.opts if value else parameter.secondary_opts or [""])[0]
    is_plain = isinstance(value, str | int | float | Path)
    return str(value) if is_plain and parameter.show_default else ""


def _about(parameter: Any) -> str:
    is_option = not _is_argument(parameter)
    notes = [
        is_option and parameter.required and "required",
        is_option and parameter.multiple and "may be repeated",
        is_option and _bounds(parameter),
        parameter.envvar and f"or set {parameter.envvar}",
        (default := _default(parameter)) and f"default: {default}",
    ]
    noted = "; ".join(note for note in notes if note)
    return f"{parameter.help or ''} {noted and f'({noted})'}".strip()
