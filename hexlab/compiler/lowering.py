"""The compiler of users' functions. It differs from Numba's own in five ways.

It checks the indices of `array.flat`, which `boundscheck` skips. A function that fails notes its
file and line, since compiled code leaves no traceback. A `while` loop hears Ctrl-C. A loop over
neighbours can be unrolled. And a recursive function can be kept on disk.
"""

import ctypes
from functools import cached_property
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir import Return

from hexlab.kernels.neighbours import Neighbours

_TURNS = 2**20  # of a loop, between two looks at Ctrl-C
#: Compiled code finds it by its name, which stays valid in the cache.
_place, _PLACE = ctypes.c_char_p(), "hexlab_place_of_failure"
binding.add_symbol(_PLACE, ctypes.addressof(_place))


def take_place_of_failure() -> str | None:
    """The innermost line of a user's that has failed since the last call."""
    place, _place.value = _place.value, None
    return place.decode(errors="replace") if place else None


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._starts_of_while_loops:
            self._listen_for_ctrl_c()

    @cached_property
    def _starts_of_while_loops(self) -> set[int]:
        starts = (self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops())
        return {id(block) for block in starts if not any(block.find_exprs("iternext"))}

    def _listen_for_ctrl_c(self) -> None:
        builder, number = self.builder, ir.IntType(64)
        turns = cgutils.alloca_once(builder, number)
        builder.store(count := builder.add(builder.load(turns), number(1)), turns)
        is_due = builder.icmp_unsigned("==", builder.urem(count, number(_TURNS)), number(0))
        with cgutils.if_unlikely(builder, is_due):
            python, kind = self.context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
            check = cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals")
            lock = python.gil_ensure()
            is_interrupted = cgutils.is_not_null(builder, builder.call(check, []))
            python.err_clear()
            python.gil_release(lock)
            with cgutils.if_unlikely(builder, is_interrupted):
                self.call_conv.return_user_exc(builder, KeyboardInterrupt)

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

    def _lower_call_RecursiveCall(self, function: Any, call: Any, signature: Any) -> Any:  # noqa: N802
        """Link the version for other argument types, which Numba would leave unresolved."""
        compiled = function.dispatcher_type.dispatcher.overloads.get(tuple(signature.args))
        if compiled is None:
            return super()._lower_call_RecursiveCall(function, call, signature)
        values = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        self.context.add_linking_libs([compiled.library])
        return self.context.call_internal(self.builder, compiled.fndesc, signature, values)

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
