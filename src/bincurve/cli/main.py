"""The `bincurve` command."""

import io
import signal
import sys
from typing import Annotated

import typer

from bincurve._version import VERSION
from bincurve.cli import board, leakage, make, measure, microcode, output, run, signing
from bincurve.cli.arguments import DiscreetCommand
from bincurve.errors import BadInput, BincurveError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    *(make.curves, make.presets, make.generate, run.mul, run.run, run.verify),
    *(signing.public_key, signing.sign, signing.check_signature, signing.agree, board.bitstream),
    *(measure.report, measure.explore, measure.prove, leakage.leakage),
    *(microcode.asm, microcode.trace, microcode.patch),
):
    takes_scalar = command in (run.mul, run.run, microcode.trace)
    app.command(cls=DiscreetCommand if takes_scalar else None)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bincurve {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Verified hardware for elliptic-curve cryptography over GF(2^m)."""


def main() -> None:
    # As an exception, so that tools are stopped and half-made folders removed.
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    # A name in another script must not fail on a console that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="bincurve")
    except BincurveError as error:
        output.print_problem("error", error)
        sys.exit(error._exit_status)
    except OSError as error:
        output.print_problem("error", error)
        sys.exit(BadInput._exit_status)
