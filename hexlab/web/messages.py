"""Messages on their way to the page, which translates those that have a code."""

from typing import Any

from hexlab.errors import Coded


def as_json(message: Any) -> Any:
    if isinstance(message, list):
        return list(map(as_json, message))
    if not isinstance(message, Coded):
        return message
    values = {name: as_json(each) for name, each in message.values.items()}
    return {"text": str(message), "code": message.code, "values": values}


def told(message: str) -> dict[str, Any]:
    """Always with its `text`."""
    return dict(as_json(message)) if isinstance(message, Coded) else {"text": message}


def refusal(cause: Exception | str) -> dict[str, Any]:
    message = cause.args[0] if isinstance(cause, Exception) and cause.args else cause
    return {"error": str(cause)} | (told(message) if isinstance(message, Coded) else {})
