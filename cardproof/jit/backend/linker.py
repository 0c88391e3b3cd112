"""Assembles a compilation unit into an LLVM module, optimises it, and links it into the process."""

import ctypes
import hashlib
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import PREAMBLE, IrFunction, IrValue
from cardproof.jit.codegen.lowlevel import emit_call
from cardproof.jit.codegen.unit import CompilationUnit
from cardproof.jit.runtime import instructions, memory
from cardproof.jit.words import Address, Tagged

Dump = Callable[[str, str], None]  # takes a file suffix and a text

_STACK = 400_000  # bytes of stack that compiled code may use
_SMALL = 100  # instructions, before optimisation, in a routine that is always inlined


def address_of(name: str) -> int:
    """The address of a function of the C library or of CPython."""
    return ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value or 0


def _entry(unit: CompilationUnit, name: str) -> IrFunction:
    """The entry point for Python. It takes a pointer to the arguments, and returns 0 on a bailout."""
    code, base = IrFunction(f"enter {name}", 1), unit.heap.base
    stack_end = code.get(f"sub i64 {emit_call(code, instructions.stack_pointer, [], unit)}, {_STACK}")
    emit_call(code, instructions.write, [str(base + at.STACK_END), stack_end], unit)
    address = emit_call(code, instructions.read, [str(base + at.SET_JUMP)], unit)
    set_jump = code.get(f"inttoptr i64 {address} to ptr")
    jumped = code.get(f"call i32 {set_jump}(i64 {base + at.JUMP_BUFFER}) returns_twice")
    with code.when(code.get(f"icmp ne i32 {jumped}, 0")):
        code.ret_raw(0)
    arity, array = len(unit.routines[name].parameters), IrValue[Address[Tagged]]("%p0")
    code.ret(code.call(name, [code.load(code.element(array, index)) for index in range(arity)]))
    return code


def _recursive(routines: Mapping[str, IrFunction]) -> set[str]:
    def reaches_itself(name: str) -> bool:
        waiting = list(routines[name].callees)
        for each in waiting:
            waiting += routines[each].callees.difference(waiting)
        return name in waiting

    return {
        name
        for name, code in routines.items()
        if "alwaysinline" not in code.attributes and reaches_itself(name)
    }


def module_text(unit: CompilationUnit, entries: list[str]) -> str:
    check, descend, ascend = (
        f'call i64 @"{unit.runtime(each)}"()' for each in (memory.check_stack, memory.descend, memory.ascend)
    )
    unit.close()
    texts, recursive = [PREAMBLE], _recursive(unit.routines)
    for name, code in unit.routines.items():
        if name in entries:
            code.attributes = "noinline"
        elif name not in recursive and name not in unit.lowlevel and code.size <= _SMALL:
            code.attributes = code.attributes or "alwaysinline"
        guards = (check, "") if name in unit.lowlevel else (descend, ascend)
        texts.append(code.text(*guards) if name in recursive else code.text())
    return "\n".join(texts + [_entry(unit, name).text(linkage="external") for name in entries])


@cache
def _target() -> llvm.Target:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple()


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    """A short list of passes. LLVM's default pipeline takes eight times as long, and gains little here."""
    passes = llvm.create_new_module_pass_manager()
    tidy = passes.add_instruction_combine_pass, passes.add_simplify_cfg_pass
    for add in (
        *(passes.add_sroa_pass, passes.add_simplify_cfg_pass, *tidy),
        *(passes.add_always_inliner_pass, passes.add_global_dead_code_eliminate_pass),
        *(passes.add_simplify_cfg_pass, passes.add_new_gvn_pass, *tidy),
        *(passes.add_jump_threading_pass, passes.add_loop_rotate_pass, *tidy),
    ):
        add()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1)))


def _machine_code(text: str, machine: llvm.TargetMachine, dump: Dump | None) -> bytes:
    if dump:
        dump(".ll", text)
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    _optimise(module, machine)
    if dump:
        dump(".opt.ll", str(module))
        dump(".s", machine.emit_assembly(module.clone()))  # code generation changes the module
    return bytes(machine.emit_object(module))


def link(
    text: str, dump: Dump | None, cached: Callable[[str, Callable[[], bytes]], bytes]
) -> llvm.ExecutionEngine:
    """The machine code is named by a hash of all that it is made from, so a cached copy is never stale."""
    target, cpu, features = _target(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = target.create_target_machine(cpu, features, opt=2, reloc="pic", codemodel="small", jit=True)
    inputs = (
        text,
        machine.triple,
        cpu,
        features,
        llvm.llvm_version_info,
        inspect.getsource(sys.modules[__name__]),
    )
    make = partial(_machine_code, text, machine, dump)
    code = make() if dump else cached(hashlib.sha256(repr(inputs).encode()).hexdigest(), make)
    # llvmlite's memory manager keeps the sections close together, as the small code model requires.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
