"""C structs, declared as typed Python classes."""

import ctypes
import enum
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_args, get_origin

Int = Annotated[int, ctypes.c_int]
UInt = Annotated[int, ctypes.c_uint32]
Size = Annotated[int, ctypes.c_size_t]
UInt64 = Annotated[int, ctypes.c_uint64]
Int64 = Annotated[int, ctypes.c_int64]
Float = Annotated[float, ctypes.c_float]
Double = Annotated[float, ctypes.c_double]
Address = Annotated[int | None, ctypes.c_void_p]
String = Annotated[bytes | None, ctypes.c_char_p]


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")


# A third part turns the C value into the Python one.
Seconds = Annotated[float, ctypes.c_int64, lambda microseconds: microseconds / 1e6]
Name = Annotated[str, ctypes.c_char * 64, _text]
Text = Annotated[str, ctypes.c_char * 256, _text]
Message = Annotated[str, ctypes.c_char * 512, _text]


class Struct(ctypes.Structure):
    def __repr__(self) -> str:
        names = (name for name in inspect.get_annotations(type(self)) if name[0] != "_")
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({fields})"


class Words(str, enum.Enum):
    """A C enumeration, whose members equal their words in a recording."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> str:
        return name.lower()


S = TypeVar("S", bound=Struct)


def _converting(name: str, convert: Callable[[Any], Any]) -> property:
    return property(lambda self: convert(getattr(self, name)))


def _c_type(hint: Any) -> tuple[Any, ...]:
    if get_origin(hint) is Annotated:
        return get_args(hint)[1:]
    if issubclass(hint, Words):
        return ctypes.c_int, list(hint).__getitem__
    return (ctypes.c_bool if hint is bool else hint,)


def laid_out(cls: type[S]) -> type[S]:
    """Gives a struct a field for each of its annotations."""
    fields = []
    for name, hint in inspect.get_annotations(cls).items():
        c_type, *convert = _c_type(hint)
        fields.append((f"_c_{name}" if convert else name, c_type))
        if convert:
            setattr(cls, name, _converting(f"_c_{name}", *convert))
    cls._fields_ = fields
    return cls


def copy_one(cls: type[S], address: int) -> S:
    """What C points to lasts for a tick, so Python gets copies."""
    return cls.from_buffer_copy(cls.from_address(address))


def copy_all(cls: type[S], address: int | None, count: int) -> list[S]:
    return (
        [copy_one(cls, address + i * ctypes.sizeof(cls)) for i in range(count)] if address else []
    )
