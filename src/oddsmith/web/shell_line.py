"""The command line that gives the same answer as a request, for a POSIX shell."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from oddsmith.web.arguments import offered


def shell_line(command: str, arguments: Mapping[str, Any]) -> str:
    """A file's text goes in as a here-document. There is one standard input, so any further file is only named."""
    positional: list[str] = []
    flags: list[str] = []
    comments: list[str] = []
    document = ""
    for name, (parameter, kind, _) in offered(command).items():
        value = arguments.get(name)
        if value is None or (parameter.kind is parameter.KEYWORD_ONLY and value is parameter.default):
            continue
        if Path in get_args(kind) and (name != "deck" or "\n" in value):
            if parameter.kind is parameter.KEYWORD_ONLY:
                comments.append(f"# {name.upper()}_FILE stands for the {name} file that the page was given")
                value = f"{name.upper()}_FILE"
            else:
                document, value = value, "-"
        if parameter.kind is parameter.KEYWORD_ONLY:
            flags += _flag("--" + name.replace("_", "-"), value)
        else:
            positional.append(str(value))
    dashed = any(word.startswith("-") and word != "-" for word in positional)
    words = [*flags, "--", *positional] if dashed else [*positional, *flags]
    line = shlex.join(["oddsmith", command, *map(_printable, words)])
    return "\n".join([*comments, line + _here_document(document)])


def _flag(flag: str, value: Any) -> list[str]:
    if value is True:
        return [flag]
    texts = [f"{key}={_joined(item)}" for key, item in value.items()] if isinstance(value, dict) else [_joined(value)]
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]


def _joined(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _here_document(text: str) -> str:
    """Nothing in it is expanded, and none of its lines can end it early."""
    lines = list(map(_printable, text.splitlines()))
    end = "END"
    while end in lines:
        end += "_"
    return "\n".join([f" <<'{end}'", *lines, end]) if text else ""


def _printable(text: str) -> str:
    """The text may come from a stranger's link, and control characters could steer a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\t" else " " for letter in text)
