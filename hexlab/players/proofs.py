"""The settings with which a tree search asks the solver first."""

from typing import Annotated

from pydantic import Field

from hexlab.players.base import PlayerSettings, Unused
from hexlab.search.proofs import Search, SolverFirst, TreeSearch


class ProofSettings(PlayerSettings):
    must_play: Annotated[
        bool, Field(description="whether the root drops the moves that lose to a connection")
    ] = False
    solver: Annotated[
        float, Field(ge=0, le=0.75, description="the solver's share of the budget")
    ] = 0.0
    solver_below: Annotated[
        int,
        Field(
            ge=0, description="the solver starts when fewer moves than this are left to choose from"
        ),
    ] = 362

    def unused_settings(self, size: int) -> Unused:
        if not self.solver:
            return {"solver_below": "solver is 0"}
        return {"must_play": "the solver always prunes the losing moves"}

    def uses_shipped_network(self) -> bool:
        return self.solver > 0  # the network orders the solver's moves

    def with_proofs(self, tree: TreeSearch, *, cost: int) -> Search:
        """`cost` is the tree's playouts in the time that the solver takes for one position."""
        if not (self.must_play or self.solver):
            return tree
        return SolverFirst(tree, share=self.solver, below=self.solver_below, cost=cost)
