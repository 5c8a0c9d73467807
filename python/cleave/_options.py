"""Keywords as a command line. The command's own table says which there are and what they mean."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from . import _arrays
from ._errors import Error
from ._native import call, create, ffi, lib, text

# A keyword's values, as they would be typed.
Words = dict[str, tuple[bytes, ...]]


@dataclass(frozen=True)
class Option:
    kind: str
    value: str
    help: str


def _read_table() -> Iterator[tuple[str, str, Option]]:
    row = ffi.new("clv_python_option *")
    index = 0
    while lib.clv_python_option_at(index, row):
        index += 1
        if not row.name or text(row.name) in ("help", "version"):
            continue
        value = text(row.value or row.choices)
        for command in ("build", "export", "render"):
            if getattr(row, f"for_{command}"):
                keyword = text(row.name).replace("-", "_")
                yield command, keyword, Option(text(row.kind), value, text(row.help))


_ROWS = list(_read_table())
OF_COMMAND = {
    wanted: {keyword: option for command, keyword, option in _ROWS if command == wanted}
    for wanted in ("build", "export", "render")
}
ALL = OF_COMMAND["build"] | OF_COMMAND["export"] | OF_COMMAND["render"]

# They name files to write.
OUTPUTS = {"output", "format", "depth", "object", "triangle", "normal"}
# They matter only while files are read.
READING = {"variant", "allow", "wad", "textures", "palette"}
# What `build` stores in a scene, as opposed to how it goes about its work.
CHANGING = (OF_COMMAND["build"].keys() & OF_COMMAND["render"].keys()) - {
    *OUTPUTS,
    *("effort", "max_growth", "no_bake", "strict", "allow_warning", "threads", "isa", "stats"),
}
# A call that gives a key sets aside the scene's defaults that would contradict it.
_PLACING = {"view", "camera", "eye", "target", "pose"}
_PROJECTING = {"fov", "ortho", "intrinsics"}
_REPLACES = {
    "view": _PLACING,
    "camera": _PLACING,
    "eye": {"view", "pose"},
    "target": {"pose"},
    "pose": _PLACING | {"up"},
    **dict.fromkeys(_PROJECTING, _PROJECTING),
}


def _spell_number(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)


def _spell(keyword: str, kind: str, value: Any) -> bytes:
    if _arrays.is_text(value):
        return _arrays.string(keyword, value)
    if kind == "color":
        channels = _arrays.color(keyword, value)
        return b"#" + bytes(round(255 * channel) for channel in channels).hex().encode()
    if isinstance(value, list | tuple | set) and value and all(map(_arrays.is_text, value)):
        return b",".join(_arrays.string(keyword, item) for item in value)
    if kind == "range" and isinstance(value, range) and value.step == 1 and value:
        value = (value[0], value[-1])
    array = _arrays.numbers(keyword, value)
    is_matrix = sum(side > 1 for side in array.shape) > 1
    if array.size > 16 or (is_matrix and array.shape not in ((3, 3), (3, 4), (4, 4))):
        raise Error(f"{keyword}: cannot have the shape {array.shape}")
    if array.dtype == bool:
        raise Error(f"{keyword}: takes {ALL[keyword].value}, not {value!r}")
    numbers = _arrays.floats(array, float).ravel().tolist()
    separator = {"size": "x", "range": "-", "factors": ":"}.get(kind, ",")
    return separator.join(map(_spell_number, numbers)).encode()


def spell(options: Mapping[str, Any]) -> Words:
    """None, and False for a switch, have no words, and so stand for the command's default."""
    words: Words = {}
    for keyword, value in options.items():
        if keyword not in ALL:
            raise unknown(keyword, list(ALL))
        kind = ALL[keyword].kind
        if value is None:
            words[keyword] = ()
        elif kind == "switch":
            words[keyword] = (b"",) * _arrays.flag(keyword, value)
        elif kind == "list" and isinstance(value, list | tuple):
            words[keyword] = tuple(_spell(keyword, kind, item) for item in value)
        elif kind == "list" and isinstance(value, Set):
            words[keyword] = tuple(sorted(_spell(keyword, kind, item) for item in value))
        else:
            words[keyword] = (_spell(keyword, kind, value),)
    return words


def unknown(keyword: str, known: Sequence[str]) -> Error:
    import difflib

    guesses = difflib.get_close_matches(keyword, known, 1)
    return Error(
        f"unknown keyword '{keyword}'" + "".join(f"; did you mean '{g}'?" for g in guesses)
    )


def over(defaults: Words, words: Words) -> Words:
    replaced = {old for key in words if words[key] for old in _REPLACES.get(key, ())}
    return {key: value for key, value in defaults.items() if key not in replaced} | words


def _in_keywords(message: str) -> str:
    def respell(match: re.Match[str]) -> str:
        keyword = match[1].replace("-", "_")
        return keyword if keyword in ALL else match[0]

    message = message.replace("--view iso", 'view="iso"').replace(" with -o", "")
    return re.sub(r"(?<![\w/-])--([a-z][a-z-]*)", respell, message)


class Job:
    """One command line, checked. It gathers the warnings of its steps."""

    def __init__(self, command: str, inputs: Sequence[bytes], words: Words) -> None:
        pairs = [
            word
            for keyword, values in words.items()
            for value in values
            for word in (keyword.replace("_", "-").encode(), value)
        ]
        # The job points into these. Its messages name the first input.
        self._inputs = [ffi.new("char[]", word) for word in inputs or [b"<scene>"]]
        self._pairs = [ffi.new("char[]", word) for word in pairs]
        lists = [*self._inputs, ffi.NULL], [*self._pairs, ffi.NULL]
        try:
            self.pointer = create("clv_python_job", command.encode(), *lists)
        except Error as error:
            raise Error(_in_keywords(str(error))) from None
        self.plan = ffi.new("clv_python_plan *")
        lib.clv_python_job_plan(self.pointer, self.plan)

    def do(self, step: str, *arguments: Any) -> None:
        try:
            call(getattr(lib, f"clv_python_job_{step}"), self.pointer, *arguments)
        except Error as error:
            raise Error(_in_keywords(str(error))) from None

    def warnings(self) -> list[tuple[str, str]]:
        """The name and the message of each."""
        lines = text(lib.clv_python_job_warnings(self.pointer)).split("\n")[:-1]
        parts = (line.partition(" ") for line in lines)
        return [(name, _in_keywords(message)) for name, _, message in parts]


def describe(function: Callable[..., Any]) -> None:
    """Puts the options of `render` in a function's signature and its help, for `**options`."""
    signature = inspect.signature(function)
    parameters = [own for own in signature.parameters.values() if own.name != "options"]
    lines = [inspect.getdoc(function) or "", ""]
    for keyword, option in OF_COMMAND["render"].items():
        default = False if option.kind == "switch" else None
        parameters.append(
            inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default)
        )
        lines += [f"{keyword}={option.value or True}", f"    {_in_keywords(option.help)}"]
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    function.__doc__ = "\n".join(lines)
