"""The `tonesift` command. Each verb's module has a docstring, an EXAMPLE, `add_options` and `run`."""

import gc
import io
import os
import sys
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import tonesift
from tonesift import progress
from tonesift.cli import console
from tonesift.errors import TonesiftError, TonesiftWarning

VERBS = (
    "demo",
    "study",
    "train",
    "predict",
    "evaluate",
    "summary",
    "explain",
    "tokens",
    "inspect",
    "stopwords",
)
_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TonesiftError(f"{message}. See `{self.prog} --help`.")


def parser() -> ArgumentParser:
    top = _Parser(prog="tonesift", description=tonesift.__doc__, epilog="Start with: tonesift demo")
    top.add_argument("--version", action="version", version=f"tonesift {tonesift.__version__}")
    verbs = top.add_subparsers(title="verbs", metavar="VERB")
    for name in VERBS:
        module = import_module(f"tonesift.cli.{name}")
        verb = verbs.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            usage=f"tonesift {name} {module.USAGE} [options]",
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        verb.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
        module.add_options(verb)
        verb.set_defaults(run=module.run)
    return top


def _run(arguments: Sequence[str]) -> None:
    top = parser()
    args = top.parse_args(arguments)
    if "run" not in args:
        top.print_help()
        return
    with warnings.catch_warnings():
        warnings.simplefilter("default", TonesiftWarning)
        warnings.showwarning = lambda message, *_place, **_more: console.notice(message)
        args.run(args)
    sys.stdout.flush()


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack Turkish or Arabic letters.
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would flush it again at exit.
        return _PIPE_CLOSED
    except (TonesiftError, OSError) as error:
        console.notice(f"tonesift: {error}")
        return _MISTAKE
    return 0


def command() -> int:
    """The process's entry point. It spares a short run the garbage collections of importing and of exit."""
    if sys.stderr.isatty():
        progress.on_compile.append(
            lambda: console.notice("Compiling for this machine. This happens only once.")
        )
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    return status
