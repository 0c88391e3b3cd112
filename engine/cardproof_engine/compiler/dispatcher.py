"""The object that a kernel's name is bound to, for Python and Numba to call."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from numba.core import errors, types, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from cardproof_engine.compiler import linking
from cardproof_engine.compiler.definitions import Definition
from cardproof_engine.compiler.lowering import KernelLibrary, descriptor


def entry_point(definition: Definition) -> Callable[..., object]:
    with global_compiler_lock:
        return linking.entry_point(definition)


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A Numba dispatcher whose one signature is known before it has any code."""

    def __init__(self, function: Callable[..., object], definition: Definition) -> None:
        super().__init__(function, targetoptions={"nopython": True})
        self.definition, self._is_declared = definition, False

    def __reduce__(self) -> str:
        return self.definition.function.__qualname__

    @property
    def signatures(self) -> list[tuple[types.Type, ...]]:
        return [self.definition.signature.args]

    @property
    def nopython_signatures(self) -> list[typing.Signature]:
        return [self.definition.signature]

    def compile(self, sig: object) -> None:
        """Numba asks for this on typing a call, which needs only the signature."""

    def get_overload(self, sig: object) -> Definition:
        """Numba asks for this on lowering a call, and uses it only to look up what is declared here."""
        if not self._is_declared:
            result = self.get_compile_result(self.definition.signature)
            self.targetctx.insert_user_function(self.definition, result.fndesc, [result.library])
            self._is_declared = True
        return self.definition

    def get_function_type(self) -> types.FunctionType:
        """With `get_compile_result`, this lets a user's variable hold one of several kernels."""
        return types.FunctionType(self.definition.signature)

    def get_compile_result(self, sig: typing.Signature) -> SimpleNamespace:
        if sig != self.definition.signature:
            raise errors.TypingError(f"{self.__name__} is {self.definition.signature}, not {sig}")
        library = KernelLibrary(self.definition, partial(linking.whole_module, self.definition))
        return SimpleNamespace(signature=sig, fndesc=descriptor(self.definition), library=library)

    def _compile_for_args(self, *args: object, **kws: object) -> "Kernel":
        """The first call from Python. It is then dispatched again, to convert or refuse its arguments."""
        with global_compiler_lock:
            if self._can_compile:
                direct = entry_point(self.definition)
                self._clear()  # Ctrl-C may have cut short an earlier attempt
                self._insert([each._code for each in self.definition.signature.args], direct, False)
                self.disable_compile()
        return self
