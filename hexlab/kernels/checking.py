"""The compiler of users' functions. It adds three things to Numba's own.

It checks the indices of `array.flat`, which `boundscheck` skips. A function that fails notes its
file and line, since compiled code leaves no traceback. And a loop over neighbours can be unrolled.
"""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes, types
from numba.core.ir import Return

from hexlab.kernels.neighbours import Neighbours

#: Compiled code finds it by its name, which stays valid in the cache.
_place, _PLACE = ctypes.c_char_p(), "hexlab_place_of_failure"
binding.add_symbol(_PLACE, ctypes.addressof(_place))


def take_place_of_failure() -> str | None:
    """The innermost line of a user's that has failed since the last call."""
    place, _place.value = _place.value, None
    return place.decode(errors="replace") if place else None


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> None:
        blocks = self.builder.function.blocks
        first, known = self.builder.block, len(blocks)
        super().lower_inst(statement)
        # Any other statement that leaves the function does so with an exception.
        if not (isinstance(statement, Return) or self.func_ir.is_generator):
            for block in first, *blocks[known:]:
                if isinstance(block.terminator, ir.Ret):
                    self._note_place(block, statement.loc)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op != "iternext" or self.typeof(expression.value.name) != Neighbours():
            return super().lower_expr(result, expression)
        # All jumps back to the start of the loop go through one block, as a skipped turn does.
        builder, start = self.builder, self.builder.block
        builder.next_turn = next_turn = builder.append_basic_block()
        ir.IRBuilder(next_turn).branch(start)
        self.blkmap |= {label: next_turn for label, each in self.blkmap.items() if each is start}
        try:
            return super().lower_expr(result, expression)
        finally:
            builder.next_turn = None

    def _note_place(self, block: Any, place: Any) -> None:
        builder, module = ir.IRBuilder(block), self.builder.module
        builder.position_before(block.terminator)
        slot = module.globals.get(_PLACE) or ir.GlobalVariable(module, cgutils.voidptr_t, _PLACE)
        here = self.context.insert_const_string(
            module, f'File "{place.filename}", line {place.line}'
        )
        noted = builder.load(slot)
        builder.store(builder.select(cgutils.is_null(builder, noted), here, noted), slot)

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
