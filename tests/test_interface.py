"""What users' scripts rely on. After adding to it on purpose, run `python tests/test_interface.py` to record it."""

import dataclasses
import inspect
from collections.abc import Iterator
from pathlib import Path

import oddsmith
from oddsmith.cli import usage

RECORD = Path(__file__).with_name("interface.txt")


def call(function) -> str:
    signature = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return str(inspect.Signature(bare))


def interface() -> Iterator[str]:
    for name in sorted(oddsmith.__all__):
        thing = getattr(oddsmith, name)
        if not inspect.isclass(thing):
            yield f"{name}{call(thing)}"
            continue
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        methods = [f"{key}{call(value)}" for key, value in vars(thing).items() if inspect.isfunction(value)]
        yield f"class {name}: {', '.join(fields + [method for method in methods if not method.startswith('_')])}"
    for command in sorted(usage.commands()):
        yield " ".join(["$ oddsmith", command, *(argument.label for argument in usage.accepted(command))])


def test_functions_classes_and_flags_are_as_recorded():
    assert list(interface()) == RECORD.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    RECORD.write_text("\n".join(interface()) + "\n", encoding="utf-8")
