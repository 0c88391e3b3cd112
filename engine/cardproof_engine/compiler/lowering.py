"""Numba's share of the work: the LLVM IR of one kernel without its callees, and of its Python wrapper."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from functools import cache
from typing import NamedTuple, cast

import llvmlite.binding as llvm  # type: ignore[import-untyped]
from numba import _dynfunc
from numba.core import compiler, config, funcdesc
from numba.core.environment import Environment
from numba.core.registry import cpu_target

from cardproof_engine.cache import fingerprint
from cardproof_engine.compiler.definitions import Definition


class Lowered(NamedTuple):
    bitcode: bytes
    size: int  # in lines of IR
    callees: tuple[str, ...]


class KernelLibrary:
    """Stands for a kernel among the libraries that Numba links into a caller."""

    _reload_init = ()

    def __init__(self, definition: Definition, whole: Callable[[], llvm.ModuleRef]) -> None:
        """Only a user's function asks for `whole`: the kernel with all that it calls."""
        self.definition, self._get_module_for_linking = definition, whole

    def _ensure_finalized(self) -> None:
        pass


@cache
def descriptor(definition: Definition) -> funcdesc.FunctionDescriptor:
    """Numba's own symbols differ from one process to the next, so cached code could not refer to them."""
    function, signature = definition.function, definition.signature

    def mangled(prefix: str) -> str:
        return str(funcdesc.default_mangler(prefix + definition.name, (), abi_tags=[fingerprint()]))

    return funcdesc.FunctionDescriptor(
        native=True,
        modname=function.__module__,
        qualname=function.__qualname__,
        unique_name=definition.name,
        doc="",
        typemap=None,
        restype=signature.return_type,
        calltypes=None,
        args=function.__code__.co_varnames[: len(signature.args)],
        kws=(),
        mangler=lambda *_, **__: mangled(""),
        argtypes=signature.args,
        inline=definition.is_inlined,
        env_name=mangled("environment."),
    )


def lower(definition: Definition) -> Lowered:
    flags = compiler.Flags()  # not parsed from options, which would inherit from a user's calling function
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", definition.is_inlined
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    with _jit_enabled():
        result = compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            definition.function,
            definition.signature.args,
            definition.signature.return_type,
            flags,
            locals={},
        )
    module, callees = result.library._final_module, []
    for library in dict.fromkeys(result.library._linking_libraries):
        if isinstance(library, KernelLibrary):
            callees.append(library.definition.name)
        else:
            module.link_in(library._get_module_for_linking(), preserve=True)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:
            each.linkage = "internal"
    own = module.get_function(result.fndesc.mangled_name)
    own.name, own.linkage = descriptor(definition).mangled_name, "external"
    return Lowered(module.as_bitcode(), str(own).count("\n"), tuple(callees))


def lower_wrapper(definition: Definition) -> llvm.ModuleRef:
    """The function that Python calls. It converts the arguments, the result and any exception."""
    context, described = cpu_target.target_context, descriptor(definition)
    library = context.codegen().create_library(definition.name)
    with _jit_enabled(), context.push_code_library(library):
        context.refresh()
        context.subtarget(enable_nrt=False, fndesc=described).create_cpython_wrapper(
            library, described, Environment.from_fndesc(described), None, definition.releases_gil
        )
    return library._final_module


def python_function(definition: Definition, address_of: Callable[[str], int]) -> Callable[..., object]:
    """A built-in function for a wrapper that has been loaded."""
    described = descriptor(definition)
    environment, address = Environment.from_fndesc(described), address_of(described.llvm_cpython_wrapper_name)
    c_void_p.from_address(address_of(described.env_name)).value = id(environment)
    made = _dynfunc.make_function(described.lookup_module(), described.qualname, "", address, environment, ())
    return cast(Callable[..., object], made)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Kernels use processor instructions, so NUMBA_DISABLE_JIT applies only to the user's own code."""
    settings = vars(config)
    users, settings["DISABLE_JIT"] = settings["DISABLE_JIT"], False
    try:
        yield
    finally:
        settings["DISABLE_JIT"] = users
