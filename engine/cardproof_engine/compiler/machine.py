"""LLVM's share of the work: optimising for this processor, and loading the machine code."""

from functools import cache

import llvmlite.binding as llvm  # type: ignore[import-untyped]
from numba.core import config
from numba.core.registry import cpu_target

_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")


@cache
def description() -> str:
    """The processor, and whatever else besides the sources affects the code."""
    return repr((_processor(), llvm.llvm_version_info, [vars(config)[name] for name in _SETTINGS]))


def object_code(module: llvm.ModuleRef) -> bytes:
    settings, target = vars(config), _target()
    tuning = llvm.create_pipeline_tuning_options(speed_level=int(settings["OPT"]))
    tuning.loop_vectorization = bool(settings["LOOP_VECTORIZE"])
    tuning.slp_vectorization = bool(settings["SLP_VECTORIZE"])
    builder = llvm.create_pass_builder(target, tuning)
    module.verify()
    builder.getModulePassManager().run(module, builder)
    return bytes(target.emit_object(module))


def load(code: bytes) -> None:
    """The code that it calls must have been loaded."""
    _loader().add_object_file(llvm.ObjectFileRef.from_data(code))
    _loader().finalize_object()


def address_of(symbol: str) -> int:
    return int(_loader().get_global_value_address(symbol))


def _processor() -> tuple[str, str, str]:
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, name, features


def _target() -> llvm.TargetMachine:
    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=int(vars(config)["OPT"]), codemodel="jitdefault", jit=True
    )


@cache
def _loader() -> llvm.ExecutionEngine:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
