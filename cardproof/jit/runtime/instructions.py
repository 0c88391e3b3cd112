"""LLVM instructions for the runtime. In a template, `$0` is the first argument and `%r` is the result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NoReturn, TypeVar, overload

from cardproof.jit.backend.ir import IN_MEMORY, IN_REGISTER
from cardproof.jit.words import Address, AnyAddress, T, Tagged

F = TypeVar("F", bound=Callable[..., object])

ATTRIBUTES: dict[object, str] = {}


def _marking(attributes: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        ATTRIBUTES[function] = attributes
        return function

    return mark


inline, cold, outlined = _marking("alwaysinline"), _marking("noinline cold"), _marking("noinline")

RAISING: set[object] = set()


def raising(function: F) -> F:
    """Marks a function whose exceptions, and those of the marked functions that it calls, may be caught.

    It returns early with RAISED set. In any other function, an exception is a bailout.
    """
    RAISING.add(function)
    return function


class Feature(Enum):
    """A compile-time constant, so that a program pays only for what it uses."""

    CATCHES = auto()  # it has a `try` statement
    SPECIAL_METHODS = auto()  # it defines methods such as `__eq__` or `__len__`
    FACTORIES = auto()  # it has a defaultdict of something other than int, list or set
    SURVEYS = auto()  # it is run only to list its obstacles, and its results are not used


CATCHES, SPECIAL_METHODS, FACTORIES, SURVEYS = Feature


@dataclass(frozen=True)
class Upcall:
    """A call from the runtime to the function of this name in `stdlib.special_methods`."""

    name: str

    def __call__(self, *values: Tagged) -> Tagged:
        raise TypeError("the runtime runs only when it is compiled")


@dataclass(frozen=True)
class Instruction:
    template: str

    def __call__(self, *words: object) -> NoReturn:
        raise TypeError("an instruction runs only when it is compiled")


def addresses(start: Address[T], stop: int, step: int) -> Iterator[Address[T]]:
    """`range` over addresses, for use as the iterable of a `for` loop."""
    raise TypeError("the runtime runs only when it is compiled")


@overload
def high_level(function: Callable[..., Tagged]) -> Callable[..., int]: ...
@overload
def high_level(function: Callable[..., T]) -> Callable[..., T]: ...
def high_level(function: Callable[..., object]) -> Callable[..., object]:
    """Marks a function that only high-level code calls, where a tagged number is typed as `int`."""
    return function


_Unary = Callable[[int], int]
_Binary = Callable[[int, int], int]


def _at(*lines: str) -> Instruction:
    return Instruction("\n".join(["%p = inttoptr i64 $0 to ptr", *lines]))


def _narrow(bits: int) -> tuple[Callable[[AnyAddress], int], Callable[[AnyAddress, int], None]]:
    return (
        _at(f"%n = load i{bits}, ptr %p, align 1, {IN_MEMORY}", f"%r = zext i{bits} %n to i64"),
        _at(f"%n = trunc i64 $1 to i{bits}", f"store i{bits} %n, ptr %p, align 1, {IN_MEMORY}"),
    )


def _overflows(operation: str) -> _Binary:
    call = f"%both = call {{i64, i1}} @llvm.{operation}.with.overflow.i64(i64 $0, i64 $1)"
    return Instruction(f"{call}\n%bit = extractvalue {{i64, i1}} %both, 1\n%r = zext i1 %bit to i64")


def _on_floats(operation: str, back: str = "bitcast double") -> _Binary:
    casts = "%a = bitcast i64 $0 to double\n%b = bitcast i64 $1 to double"
    return Instruction(f"{casts}\n%c = {operation} double %a, %b\n%r = {back} %c to i64")


load: Callable[[Address[T]], T] = _at(f"%r = load i64, ptr %p, align 1, {IN_MEMORY}")
store: Callable[[Address[T], T], None] = _at(f"store i64 $1, ptr %p, align 1, {IN_MEMORY}")
(load8, store8), (load16, store16), (load32, store32) = _narrow(8), _narrow(16), _narrow(32)
# For the globals that no store to an object can change.
read: Callable[[Address[T]], T] = _at(f"%r = load i64, ptr %p, {IN_REGISTER}")
write: Callable[[Address[T], T], None] = _at(f"store i64 $1, ptr %p, {IN_REGISTER}")
copy_eight: Callable[[Address[T], Address[T]], None] = _at(
    "%q = inttoptr i64 $1 to ptr",
    f"%v = load <8 x i64>, ptr %q, align 8, {IN_MEMORY}",
    f"store <8 x i64> %v, ptr %p, align 8, {IN_MEMORY}",
)


def _eight(bits: int, *lines: str) -> Callable[[AnyAddress, int], int]:
    """A SIMD comparison. `%v` holds the eight numbers at `$0`, `%w` is `$1` broadcast, `%bits` the result."""
    text = [
        f"%v = load VECTOR, ptr %p, align 4, {IN_MEMORY}",
        f"%n = {'bitcast' if bits == 64 else 'trunc'} i64 $1 to i{bits}",
        f"%one = insertelement VECTOR poison, i{bits} %n, i32 0",
        "%w = shufflevector VECTOR %one, VECTOR poison, <8 x i32> zeroinitializer",
        *lines,
        "%byte = bitcast <8 x i1> %bits to i8",
        "%r = zext i8 %byte to i64",
    ]
    return _at(*(line.replace("VECTOR", f"<8 x i{bits}>") for line in text))


eight_equal = _eight(64, "%bits = icmp eq VECTOR %v, %w")
eight_below = _eight(64, "%bits = icmp ult VECTOR %v, %w")
eight_disjoint = _eight(64, "%both = and VECTOR %v, %w", "%bits = icmp eq VECTOR %both, zeroinitializer")
eight_halves_below = _eight(32, "%bits = icmp ult VECTOR %v, %w")

tagged: Callable[[int], Tagged] = Instruction("%twice = shl i64 $0, 1\n%r = or i64 %twice, 1")
untagged: Callable[[Tagged], int] = Instruction("%r = ashr i64 $0, 1")
successor: Callable[[Tagged], Tagged] = Instruction("%r = add i64 $0, 2")  # of a count, which cannot overflow
address_of: Callable[[Tagged], Address[int]] = Instruction("%r = and i64 $0, -8")  # of an object with any tag

likely: _Unary = Instruction("%r = add i64 $0, 0")  # a branch hint, if it is the whole test of an `if`
call_with_one: _Binary = _at("%r = call i64 %p(i64 $1)")
call_with_two: Callable[[int, int, int], int] = _at("%r = call i64 %p(i64 $1, i64 $2)")

stack_pointer: Callable[[], int] = Instruction(
    "%p = call ptr @llvm.stacksave.p0()\n%r = ptrtoint ptr %p to i64"
)
shift_down: _Binary = Instruction("%r = lshr i64 $0, $1")
is_below: _Binary = Instruction("%bit = icmp ult i64 $0, $1\n%r = zext i1 %bit to i64")  # as unsigned numbers
leading_zeros: _Unary = Instruction("%r = call i64 @llvm.ctlz.i64(i64 $0, i1 false)")
trailing_zeros: _Unary = Instruction("%r = call i64 @llvm.cttz.i64(i64 $0, i1 false)")
ones: _Unary = Instruction("%r = call i64 @llvm.ctpop.i64(i64 $0)")
sum_overflows, difference_overflows, product_overflows = map(_overflows, ("sadd", "ssub", "smul"))

float_sum, float_difference, float_product, float_quotient = map(_on_floats, ("fadd", "fsub", "fmul", "fdiv"))
float_less, float_equal = _on_floats("fcmp olt", "zext i1"), _on_floats("fcmp oeq", "zext i1")
float_of: _Unary = Instruction("%f = sitofp i64 $0 to double\n%r = bitcast double %f to i64")
int_of_float: _Unary = Instruction("%f = bitcast i64 $0 to double\n%r = fptosi double %f to i64")
