"""Numba's compiler, without the work that kernels do not need. That saves a third of its time.

Numba would optimize every helper and make machine code of it, and then do so again in each caller.
Here a helper stays as it was written until a kernel takes it in.
"""

import gc
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])


_IDLE_PASSES = "inline_closure_likes", "nopython_rewrites"  # for closures and array expressions


class _KernelCode(codegen.JITCodeLibrary):
    """Optimized once, as a whole. Numba's other rounds are for reference counts."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self.codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperCode(_KernelCode):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(compiler.CompilerBase):
    def compile_extra(self, function: Any) -> Any:
        """Without the garbage collector, which would search Numba's new objects again and again."""
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_enabled:
                gc.enable()

    def define_pipelines(self) -> Any:
        state = self.state
        if state.library is None:
            state.library = _KernelCode(state.targetctx.codegen(), state.func_id.func_name)
            state.library.enable_object_caching()
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [step for step in pipeline.passes if step[0].name() not in _IDLE_PASSES]
        return [pipeline]


@cache
def _compiled(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.nrt, flags.error_model = False, "numpy"
    typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context
    code = _HelperCode(target.codegen(), function.__name__)
    return KernelCompiler(typing, target, code, kinds, None, flags, {}).compile_extra(function)


def inline(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    return dispatched(function, lambda kinds: function)


def dispatched(name: Function, choose: Callable[[Any], Callable[..., Any]]) -> Function:
    """Where a kernel calls `name`, compile in what `choose` gives for the arguments' types."""

    class Typing(AbstractTemplate):
        key = staticmethod(name)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            kinds = tuple(map(unliteral, arguments))  # or each constant would be a new type
            return _compiled(choose(kinds), kinds).signature

    @lower_builtin(name, VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        helper = _compiled(choose(signature.args), signature.args)
        context.add_linking_libs([helper.library])
        return context.call_internal(builder, helper.fndesc, signature, arguments)

    infer_global(name, types.Function(Typing))
    return name
