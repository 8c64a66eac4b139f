"""The errors that users see. Only the base class is public."""


class BincurveError(Exception):
    """Anything that bincurve refuses or cannot do; the message names the cause."""

    _exit_status = 1


class CheckFailed(BincurveError):
    """The RTL does not build, or it broke a promise."""


class OutOfTime(CheckFailed):
    """A tool was stopped at its time limit."""


class DoesNotFit(CheckFailed):
    """The design needs more than the device has; the message says how much."""


class BadInput(BincurveError):
    """A curve, option, operand or file that cannot be used."""

    _exit_status = 2


class Unsupported(BadInput):
    """This curve or preset cannot have an operation; the message says why."""


class Unschedulable(Unsupported):
    """The machine cannot run an algorithm; the message says what it lacks."""


class ToolMissing(BincurveError):
    """An outside program is needed; the message says how to install it."""

    _exit_status = 3


def excerpt(text: object, limit: int = 48) -> str:
    """Users' text, quoted and short enough for a one-line message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")
