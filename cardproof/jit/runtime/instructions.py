"""What the runtime cannot say in Python's syntax. `$0` is the first argument, and `%r` the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from cardproof.jit.backend.ir import IN_MEMORY, IN_REGISTER

F = TypeVar("F", bound=Callable[..., object])

ATTRIBUTES: dict[object, str] = {}


def _marking(attributes: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        ATTRIBUTES[function] = attributes
        return function

    return mark


inline, cold = _marking("alwaysinline"), _marking("noinline cold")


@dataclass(frozen=True)
class Instruction:
    template: str

    def __call__(self, *words: int) -> int:
        raise TypeError("an instruction runs only when it is compiled")


def _at(*lines: str) -> Instruction:
    return Instruction("\n".join(["%p = inttoptr i64 $0 to ptr", *lines]))


def _narrow(bits: int) -> tuple[Instruction, Instruction]:
    return (
        _at(f"%n = load i{bits}, ptr %p, align 1, {IN_MEMORY}", f"%r = zext i{bits} %n to i64"),
        _at(f"%n = trunc i64 $1 to i{bits}", f"store i{bits} %n, ptr %p, align 1, {IN_MEMORY}"),
    )


def _overflows(operation: str) -> Instruction:
    call = f"%both = call {{i64, i1}} @llvm.{operation}.with.overflow.i64(i64 $0, i64 $1)"
    return Instruction(f"{call}\n%bit = extractvalue {{i64, i1}} %both, 1\n%r = zext i1 %bit to i64")


def _on_floats(operation: str, back: str = "bitcast double") -> Instruction:
    casts = "%a = bitcast i64 $0 to double\n%b = bitcast i64 $1 to double"
    return Instruction(f"{casts}\n%c = {operation} double %a, %b\n%r = {back} %c to i64")


load = _at(f"%r = load i64, ptr %p, align 1, {IN_MEMORY}")
store = _at(f"store i64 $1, ptr %p, align 1, {IN_MEMORY}")
(load8, store8), (load16, store16), (load32, store32) = _narrow(8), _narrow(16), _narrow(32)
read = _at(f"%r = load i64, ptr %p, {IN_REGISTER}")
write = _at(f"store i64 $1, ptr %p, {IN_REGISTER}")
copy_eight = _at(
    "%q = inttoptr i64 $1 to ptr",
    f"%v = load <8 x i64>, ptr %q, align 8, {IN_MEMORY}",
    f"store <8 x i64> %v, ptr %p, align 8, {IN_MEMORY}",
)


def _eight(bits: int, *lines: str) -> Instruction:
    """`%v` is the eight numbers at `$0`, and `%w` is `$1` eight times. `%bits` are the result's bits."""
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

likely = Instruction("%r = add i64 $0, 0")  # as the whole test of an `if`, a hint for the layout of the code
call_with_one = _at("%r = call i64 %p(i64 $1)")
call_with_two = _at("%r = call i64 %p(i64 $1, i64 $2)")

stack_pointer = Instruction("%p = call ptr @llvm.stacksave.p0()\n%r = ptrtoint ptr %p to i64")
shift_down = Instruction("%r = lshr i64 $0, $1")
is_below = Instruction("%bit = icmp ult i64 $0, $1\n%r = zext i1 %bit to i64")  # as unsigned numbers
leading_zeros = Instruction("%r = call i64 @llvm.ctlz.i64(i64 $0, i1 false)")
trailing_zeros = Instruction("%r = call i64 @llvm.cttz.i64(i64 $0, i1 false)")
ones = Instruction("%r = call i64 @llvm.ctpop.i64(i64 $0)")
sum_overflows, difference_overflows, product_overflows = map(_overflows, ("sadd", "ssub", "smul"))

float_sum, float_difference, float_product, float_quotient = map(_on_floats, ("fadd", "fsub", "fmul", "fdiv"))
float_less, float_equal = _on_floats("fcmp olt", "zext i1"), _on_floats("fcmp oeq", "zext i1")
float_of = Instruction("%f = sitofp i64 $0 to double\n%r = bitcast double %f to i64")
int_of_float = Instruction("%f = bitcast i64 $0 to double\n%r = fptosi double %f to i64")
