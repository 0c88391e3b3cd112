"""Checks for every command: no flag is silently ignored, and no input file is overwritten."""

import re
from collections import Counter
from copy import copy
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from cardproof.base.overwrite_guard import sparing_inputs
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote

# Every other FILE option counts as an output, so a new flag is guarded by default.
_READ = {"check", "checkpoint", "compare", "known", "position", "record"}


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            self.check_words(ctx, args)
        return super().parse_args(ctx, args)

    def check_words(self, context: typer.Context, words: list[str]) -> None:
        """Rejects an option given two different values. The parser would silently keep the last."""
        parser = self.make_parser(context)
        for parameter, times in Counter(parser.parse_args([*words])[2]).items():
            if times > 1 and not parameter.multiple and parameter.metavar:
                collecting = copy(parameter)
                collecting.multiple = True
                collecting.add_to_parser(parser, context)
                values = dict.fromkeys(parser.parse_args([*words])[0][str(parameter.name)])
                if len(values) > 1:
                    given = " and ".join(map(quote, values))
                    raise BadInput(f"{parameter.opts[0]} takes one value, and was given {given}")

    def invoke(self, ctx: Any) -> object:
        outputs, named = [], [ctx.info_name]  # `study FILE.py` is a command of that name
        for parameter in self.params:
            if is_given(ctx, str(parameter.name)):
                value = ctx.params[parameter.name]
                if parameter.metavar == "FILE" and parameter.name not in _READ:
                    outputs.append(Path(value))
                elif parameter.param_type_name == "argument" or re.search(
                    r"FILE|\.py", parameter.metavar or ""
                ):
                    named += map(str, value if isinstance(value, list | tuple) else [value])
        with sparing_inputs(outputs, named, any(each.metavar == "PATH..." for each in self.params)):
            return super().invoke(ctx)


def refuse_flags(context: typer.Context, reason: str, *names: str, but: tuple[str, ...] = ()) -> None:
    """Raises BadInput if a named parameter was given. With no names, checks all except those in `but`."""
    given = [
        each.opts[0] if each.param_type_name == "option" else str(each.metavar).strip("[]-. ")
        for each in context.command.params
        if (each.name in names if names else each.name not in but) and is_given(context, str(each.name))
    ]
    if given:
        raise BadInput(f"{reason}, so leave out {' and '.join(given)}")


def is_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE" and context.params.get(name) not in (None, ())
