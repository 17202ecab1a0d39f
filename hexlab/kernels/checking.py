"""A compiler that checks the indices of `array.flat` too. Numba's `boundscheck` skips them."""

from typing import Any

from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes, types


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_getitem(
        self, result: Any, expression: Any, array: Any, index: Any, *rest: Any
    ) -> Any:
        self._check(array, index)
        return super().lower_getitem(result, expression, array, index, *rest)

    def lower_setitem(self, array: Any, index: Any, *rest: Any) -> Any:
        self._check(array, index)
        return super().lower_setitem(array, index, *rest)

    def _check(self, array: Any, index: Any) -> None:
        context, builder, kind = self.context, self.builder, self.typeof(array.name)
        if isinstance(kind, types.NumpyFlatType):
            size = context.get_function(len, types.intp(kind))(builder, [self.loadvar(array.name)])
            at = context.cast(
                builder, self.loadvar(index.name), self.typeof(index.name), types.intp
            )
            cgutils.do_boundscheck(context, builder, at, size)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "hexlab_lowering"
    lowering_class = _Lower


class CheckingCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
