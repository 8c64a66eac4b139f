"""The errors that users see. Only the base class is public."""

import re

# Sixteen hex digits, as a key is typed or printed, with any letters that a slip has put among them.
_KEY_LIKE = re.compile(r"[0-9a-z]*(?:[0-9a-f][ :]?){16,}[0-9a-z :]*", re.IGNORECASE)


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
    """Users' text, quoted and short enough for a one-line message.

    Long numbers are hidden, since a private key given in the wrong place must not reach a log.
    """
    whole = str(text)
    # The margin lets a number be known for one even where the limit cuts it.
    shown = _KEY_LIKE.sub("<hidden>", whole[: 2 * limit + 48])
    is_cut = len(shown) > limit or len(whole) > 2 * limit + 48
    return repr(shown[:limit] + "..." if is_cut else shown)
