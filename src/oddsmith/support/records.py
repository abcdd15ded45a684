"""Records with named fields for kernels, laid out from the annotations of a class.

The functions from `scratch` on work only in compiled code.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from oddsmith.support.kernel_parts import declare

R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.int16]
Long = Annotated[int, np.int32]

Ints = NDArray[np.int64]
Longs = NDArray[np.int32]
Shorts = NDArray[np.int16]
Bytes = NDArray[np.int8]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]

WORD = 8  # bytes
VECTOR = 32

_CACHE_LINE = 64  # bytes
_DATA = 4  # the place of the pointer to the numbers, among the fields of one of numba's arrays

_NUMBERS = {int: np.int64, float: np.float64}
_ARRAYS = {Ints: np.int64, Longs: np.int32, Shorts: np.int16, Bytes: np.int8, Floats: np.float64, Singles: np.float32}
_llvm: Any = ir
_helpers: Any = cgutils


@cache
def layout(record: type) -> np.dtype[np.void]:
    """The numpy type of a class whose fields are numbers, such classes, or arrays of either annotated with a shape."""

    def field(hint: Any) -> object:
        if get_origin(hint) is not Annotated:
            return _NUMBERS.get(hint) or layout(hint)
        held, detail = get_args(hint)
        return detail if held is int else (_ARRAYS.get(held) or layout(get_args(held)[0]), detail)

    fields: list[Any] = [(name, field(hint)) for name, hint in get_type_hints(record, include_extras=True).items()]
    return np.dtype(fields, align=True)


def offset(record: type, name: str) -> int:
    """Where a field begins, in bytes."""
    return int(cast(Any, layout(record)).fields[name][1])


def blanks(record: type[R], count: int) -> list[R]:
    """An array of records of zeros. The system gives it memory only as it is touched."""
    return cast(list[R], _zeros(layout(cast(type, record)), count))


def _zeros(dtype: np.dtype[np.void], count: int) -> Any:
    """They begin at the start of a cache line."""
    memory = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    return np.recarray(count, dtype, memory.data, -memory.ctypes.data % _CACHE_LINE)


def blank(record: type[R]) -> R:
    return blanks(record, 1)[0]


def copied(record: R) -> R:
    records = _zeros(cast(Any, record).dtype, 1)
    records[0] = record
    return cast(R, records[0])


def _primitive(result: Callable[..., Any], code: Callable[..., Any]) -> Callable[[F], F]:
    """Make a function stand for the machine `code`. `result` gives its type, from those of its arguments."""

    def register(function: F) -> F:
        def signature(*arguments: Any) -> Any:
            return result(*arguments)(*(types.int64 if isinstance(a, types.Integer) else a for a in arguments))

        def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
            return code(builder, called.return_type, *values) or context.get_dummy_value()

        return declare(function, signature, lower)

    return register


def _at(builder: Any, record: Any, place: Any) -> Any:
    return builder.gep(builder.bitcast(record, _llvm.IntType(64).as_pointer()), [place])


def _allocate(builder: Any, record: Any, _: Any) -> Any:
    words = _helpers.alloca_once(builder, _llvm.IntType(64), size=-(-record.size // WORD))
    return builder.bitcast(words, _llvm.ArrayType(_llvm.IntType(8), record.size).as_pointer())


@_primitive(lambda dtype: dtype.dtype, _allocate)
def scratch(dtype: np.dtype[np.void]) -> Any:
    """A record of this layout that lasts until the calling function returns. Its fields begin with any values."""
    raise NotImplementedError


def _copy(builder: Any, _: Any, target: Any, source: Any, first: Any, size: Any) -> None:
    to, of = (builder.gep(builder.bitcast(each, _llvm.IntType(8).as_pointer()), [first]) for each in (target, source))
    _helpers.raw_memcpy(builder, to, of, size, 1)


@_primitive(lambda *_: types.none, _copy)
def copy_bytes(target: object, source: object, first: int, size: int) -> None:
    """Copy `size` bytes, from the `first` on, from one record to another."""
    raise NotImplementedError


@_primitive(
    lambda *_: types.int64, lambda builder, _, record, place: builder.load(_at(builder, record, place), align=1)
)
def word(record: object, place: int) -> int:
    """Eight bytes of a record as one number, for comparing and hashing."""
    raise NotImplementedError


@_primitive(lambda _: types.int64, lambda builder, _, bits: builder.ctpop(bits))
def bit_count(bits: int) -> int:
    return bits.bit_count()


@_primitive(lambda _: types.int64, lambda builder, _, bits: builder.cttz(bits, _llvm.Constant(_llvm.IntType(1), 0)))
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def _add_scaled(builder: Any, _: Any, target: Any, source: Any, scale: Any) -> None:
    vector = _llvm.VectorType(_llvm.FloatType(), VECTOR)
    to, of = (builder.bitcast(builder.extract_value(each, _DATA), vector.as_pointer()) for each in (target, source))
    first = builder.insert_element(_llvm.Constant(vector, None), scale, _llvm.Constant(_llvm.IntType(32), 0))
    scales = builder.shuffle_vector(first, first, _llvm.Constant(_llvm.VectorType(_llvm.IntType(32), VECTOR), None))
    builder.store(builder.fadd(builder.load(to, align=4), builder.fmul(builder.load(of, align=4), scales)), to, align=4)


@_primitive(lambda *_: types.none, _add_scaled)
def add_scaled(target: Singles, source: Singles, scale: np.float32) -> None:
    """Add `scale` times the first VECTOR numbers of `source` to `target`, at once. A loop is several times slower."""
    target[:VECTOR] += scale * source[:VECTOR]
