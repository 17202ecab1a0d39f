"""Engines that wait, in this process, for their next game."""

from threading import Lock, Timer

from hexlab.players.outside.engine import Engine, Launch

#: A cluster's worker lives on after a run and is not told of its end, so waiting is limited.
IDLE_SECONDS = 10.0


_idle: dict[Engine, Timer] = {}
_lock = Lock()


def take(launch: Launch) -> Engine:
    """An engine for the caller alone: a waiting one, or else a new one."""
    with _lock:
        waiting = [engine for engine in _idle if engine.launch == launch]
    for engine in waiting:
        if _claim(engine) and engine.is_running:
            return engine
    return Engine(launch)


def give_back(engine: Engine) -> None:
    engine.end_game()
    timer = Timer(IDLE_SECONDS, _dismiss, [engine])
    timer.daemon = True
    with _lock:
        _idle[engine] = timer
    timer.start()


def stop_idle_engines() -> None:
    with _lock:
        waiting = list(_idle)
    for engine in waiting:
        _dismiss(engine)


def _dismiss(engine: Engine) -> None:
    if _claim(engine):
        engine.quit()


def _claim(engine: Engine) -> bool:
    """Take the engine out of the pool, unless another thread just has."""
    with _lock:
        timer = _idle.pop(engine, None)
    if timer:
        timer.cancel()
    return timer is not None
