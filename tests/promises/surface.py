"""Everything that users' programs rely on, as data that can be kept and compared."""

import inspect
from importlib import import_module

import msgspec
import typer
from drf_spectacular.generators import SchemaGenerator
from google.protobuf import descriptor_pb2, json_format

import engines
import ladder.learning
import ladder.sdk
from engines import messages, simulator_requests
from ladder.cli.main import COMMANDS
from protos.tabletop.v1 import bot_pb2


def openapi():
    return msgspec.to_builtins(SchemaGenerator().get_schema(public=True), enc_hook=str)


def proto():
    descriptor = descriptor_pb2.FileDescriptorProto()
    bot_pb2.DESCRIPTOR.CopyToProto(descriptor)
    return json_format.MessageToDict(descriptor)


def games():
    return {game: engines.get_game(game).schemas() for game in engines.game_ids()}


def stdio():
    kinds = [messages.Start, messages.Ready, messages.Decide, messages.Choice, messages.End]
    kinds += [messages.Simulate, messages.Simulated]
    requests = {"Request": msgspec.json.schema(simulator_requests.AnyRequest)}
    return {kind.__name__: msgspec.json.schema(kind) for kind in kinds} | requests


def commands():
    """Each command's flags, and the arguments that it cannot do without."""

    def walk(name, command):
        for part, subcommand in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {part}", subcommand)
        flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
        required = [each.opts[0] for each in command.params if each.required]
        yield name, {"flags": [flag for flag in flags if flag[0] == "-"], "required": required}

    apps = {name: import_module(f"ladder.cli.{name}").app for name in COMMANDS}
    return dict(
        entry for name, app in apps.items() for entry in walk(name, typer.main.get_command(app))
    )


def python():
    """Each public name of `engines`, the SDK and `learning`, with a function's parameters."""
    found = {}
    for module in (engines, ladder.sdk, ladder.learning):
        for name in module.__all__:
            value = found[f"{module.__name__}.{name}"] = getattr(module, name)
            if inspect.isclass(value):
                found |= {
                    f"{module.__name__}.{name}.{member}": attribute
                    for member, attribute in vars(value).items()
                    if not member.startswith("_")
                }
    return {name: _parameters(value) for name, value in found.items()}


def _parameters(value):
    parameters = inspect.signature(value).parameters.values() if inspect.isfunction(value) else []
    return {
        "parameters": [each.name for each in parameters],
        "required": [each.name for each in parameters if each.default is each.empty],
    }


SURFACES = [openapi, proto, games, stdio, commands, python]
