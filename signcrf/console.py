"""What the commands share: how they look and fail, and how many cores they use."""

import os
import sys

import typer

from .errors import SigncrfError


def report(error: Exception) -> None:
    """Print one line naming the cause. Control characters from file names are made visible."""
    named = isinstance(error, OSError) and error.filename and error.strerror
    message = f"{error.filename}: {error.strerror}" if named else str(error)  # type: ignore[attr-defined]
    print(f"error: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def new_app(purpose: str | None = None) -> typer.Typer:
    """Plain text throughout, which suits a screen reader."""
    return typer.Typer(
        help=purpose,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer) -> None:
    """Run a command. Call it before numpy is imported, or idle BLAS threads will spin."""
    for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    try:
        app()
    except (SigncrfError, OSError) as error:
        report(error)
        sys.exit(1)
