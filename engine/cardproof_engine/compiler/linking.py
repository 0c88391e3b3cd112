"""Puts kernels together. A small one is copied into its callers; a large one is compiled once, and called.

The cache holds up to three things for a kernel: its IR, its machine code if it is large, and its wrapper if
Python calls it. Callers must hold Numba's compiler lock.
"""

import marshal
from collections.abc import Callable, Iterable
from functools import cache, partial

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from cardproof_engine.cache import Item, Store
from cardproof_engine.compiler import lowering, machine
from cardproof_engine.compiler.definitions import DEFINITIONS, Definition
from cardproof_engine.compiler.lowering import Lowered, descriptor

_LARGE = 400  # lines of IR, with those of the kernels copied in; LLVM would not inline so many


@cache
def entry_point(definition: Definition) -> Callable[..., object]:
    _load(definition, has_wrapper=True)
    return lowering.python_function(definition, machine.address_of)


def whole_module(definition: Definition) -> llvm.ModuleRef:
    """For a user's function. Numba may cache that, and load it where no kernel has been loaded."""
    module = _module(definition)
    _copy_into(module, _lower_all(definition)[1:], "linkonce_odr")
    module.get_function(descriptor(definition).mangled_name).linkage = "linkonce_odr"
    return module


@cache
def _store() -> Store:
    return Store(machine.description())


@cache
def _load(definition: Definition, *, has_wrapper: bool) -> None:
    item = _code_item(definition, has_wrapper)
    if not _store().has(item):
        large = filter(_is_large, _lower_all(definition))
        _store().make([*(_code_item(each, False) for each in large), item])
    code, called = marshal.loads(_store()[item])
    for name in called:
        _load(DEFINITIONS[name], has_wrapper=False)
    machine.load(code)


def _code_item(definition: Definition, has_wrapper: bool) -> Item:
    name = f"{definition.name}.{'wrapper' if has_wrapper else 'code'}"
    return Item(name, partial(_compile, definition, has_wrapper), definition.is_cached)


def _compile(definition: Definition, has_wrapper: bool) -> bytes:
    """Machine code, and the names of the large kernels that it calls."""
    if has_wrapper:
        copied, called = _split([definition])
        module = lowering.lower_wrapper(definition)
    else:
        copied, called = _split(_callees(definition))
        module = _module(definition)
    _copy_into(module, copied, "internal")
    return marshal.dumps((machine.object_code(module), [each.name for each in called]))


def _copy_into(module: llvm.ModuleRef, definitions: list[Definition], linkage: str) -> None:
    for each in definitions:
        module.link_in(_module(each))
    for each in definitions:
        module.get_function(descriptor(each).mangled_name).linkage = linkage


def _split(callees: Iterable[Definition]) -> tuple[list[Definition], list[Definition]]:
    """The kernels that a caller of these needs copies of, and those that it then calls by their symbols."""
    reached = list(callees)
    for each in reached:
        if not _is_large(each):
            reached += [callee for callee in _callees(each) if callee not in reached]
    return [each for each in reached if not _is_large(each)], list(filter(_is_large, reached))


@cache
def _is_large(definition: Definition) -> bool:
    copied, _ = _split(_callees(definition))
    return not definition.is_inlined and sum(_lowered(each).size for each in (definition, *copied)) > _LARGE


def _lower_all(definition: Definition) -> list[Definition]:
    """A kernel and all that it reaches. They are lowered a level at a time, so that processes can share."""
    reached, level = [], [definition]
    while level:
        _store().make(list(map(_ir_item, level)))
        reached += level
        level = list(dict.fromkeys(new for each in level for new in _callees(each) if new not in reached))
    return reached


def _ir_item(definition: Definition) -> Item:
    name = f"{definition.name}.ir"
    return Item(name, lambda: marshal.dumps(tuple(lowering.lower(definition))), definition.is_cached)


@cache
def _lowered(definition: Definition) -> Lowered:
    return Lowered(*marshal.loads(_store()[_ir_item(definition)]))


def _module(definition: Definition) -> llvm.ModuleRef:
    return llvm.parse_bitcode(_lowered(definition).bitcode)


def _callees(definition: Definition) -> list[Definition]:
    return [DEFINITIONS[name] for name in _lowered(definition).callees]
