"""The `bincurve` command's entry."""

import signal


def main() -> None:
    # While the modules load there is nothing to tidy, so Ctrl-C may end the program outright.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from bincurve.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
