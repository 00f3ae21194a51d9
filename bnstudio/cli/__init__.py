"""The command line. With no command it opens the window."""

import os
import signal
import sys

from bnstudio.errors import Error

_COMMANDS = (
    "query",
    "most-probable",
    "simulate",
    "convert",
    "learn",
    "fit",
    "score",
    "check",
    "predict",
    "self-test",
)


def _names_a_file(word: str) -> bool:
    from bnstudio.formats.examples import example_path

    if word in _COMMANDS or word.startswith("-"):
        return False
    return "." in word or os.sep in word or os.path.exists(word) or example_path(word) is not None


def main() -> None:
    arguments = sys.argv[1:]
    try:
        # The window does not wait for the argument parser to load.
        if all(map(_names_a_file, arguments[:1])) and not any(word.startswith("-") for word in arguments):
            from bnstudio.ui.system_libraries import require_display

            require_display()
            from bnstudio.ui.app import run

            sys.exit(run(arguments))
        from bnstudio.cli.commands import app

        # Python would hold back Ctrl+C until a kernel returned.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        app(prog_name="bnstudio")
    except Error as error:
        from bnstudio.cli.output import printable

        sys.exit(f"Error: {printable(str(error))}")
    except MemoryError:
        sys.exit("Error: This computer has too little free memory for this model.")
