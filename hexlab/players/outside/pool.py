"""Engines that wait, in this process, for their next game."""

from hexlab.players.outside.engine import Engine, Launch
from hexlab.support.idle import IdleProcesses

_idle = IdleProcesses(Engine.quit, seconds=10.0)
stop_idle_engines = _idle.dismiss_all


def take(launch: Launch) -> Engine:
    """Get an engine for the caller alone: a waiting one, or else a new one."""
    engine = _idle.take(launch)
    return engine if engine and engine.is_running else Engine(launch)


def give_back(engine: Engine) -> None:
    engine.end_game()
    _idle.add(engine, engine.launch)
