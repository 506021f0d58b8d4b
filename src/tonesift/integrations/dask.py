"""Studies, files and data frames on a Dask cluster. Code travels both ways, so it must be a trusted one."""

import queue
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl

from tonesift import progress
from tonesift.api.labelling import Output, Spread
from tonesift.data import columns
from tonesift.data.names import role_of
from tonesift.errors import DataError, TonesiftError, TonesiftWarning, nearest
from tonesift.folds import Split
from tonesift.kernels import one_thread
from tonesift.model.builtin import AnyLanguage
from tonesift.model.columns import as_texts
from tonesift.model.examples import Examples
from tonesift.model.labeller import Labeller
from tonesift.model.validation import Outcome, Runner, validate_batch, work
from tonesift.recipe import Recipe

__all__ = ["ClusterError", "cluster", "label_frame", "study_runner"]


class ClusterError(TonesiftError):
    """A cluster that cannot be reached, or cannot do the work."""


class _MissingExtra(ClusterError, ImportError):
    pass


try:
    import cloudpickle  # type: ignore[import-untyped]
    import distributed
    from dask.delayed import delayed
    from distributed.utils import silence_logging_cmgr

    from tonesift.integrations.dask_worker import Parcel, run_task
except ImportError as error:
    raise _MissingExtra("Running on Dask needs an extra: pip install 'tonesift[dask]'") from error

_PATIENCE = 5  # seconds without a result, before looking whether there are any workers


def _check_versions(client: distributed.Client) -> None:
    """Another version might cut words differently, and so give other labels with no error."""
    ours = version("tonesift")
    found = client.run(version, "tonesift", on_error="return")
    try:
        found["The scheduler"] = client.run_on_scheduler(version, "tonesift")
    except ImportError as error:
        found["The scheduler"] = error
    for place, theirs in found.items():
        if isinstance(theirs, str | ImportError) and theirs != ours:  # Any other answer is a dying worker's.
            has = f"tonesift {theirs}" if isinstance(theirs, str) else "no tonesift"
            raise ClusterError(f"{place} has {has}. Install 'tonesift[dask]=={ours}' on every machine.")


def _deliver(client: distributed.Client, parcel: Parcel, name: str) -> None:
    try:
        client.register_plugin(parcel, name=name)
    except OSError:  # A worker died just then, and the others may not have it.
        client.register_plugin(parcel, name=name)


def _as_finished(client: distributed.Client, futures: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    finished: queue.SimpleQueue[int] = queue.SimpleQueue()
    for number, future in enumerate(futures):
        future.add_done_callback(lambda _future, number=number: finished.put(number))
    left, warned = len(futures), False
    while left:
        try:
            number = finished.get(timeout=_PATIENCE)
        except queue.Empty:
            if client.status != "running":
                raise CancelledError from None
            if not warned and (warned := not client.nthreads()):
                warnings.warn("The cluster has no workers. Waiting for one.", TonesiftWarning, stacklevel=2)
            continue
        result = futures[number].result()
        futures[number].release()  # Or else Dask would run it again if its worker died.
        left -= 1
        yield number, result


def _spread(
    client: distributed.Client, task: Callable[[int], Any], count: int
) -> Generator[tuple[int, Any], None, None]:
    parcel, futures = f"tonesift-{uuid.uuid4().hex}", []
    try:
        _check_versions(client)
        _deliver(client, Parcel(cloudpickle.dumps(task)), parcel)
        keys = [f"{parcel}-{number}" for number in range(count)]
        futures = client.map(partial(run_task, parcel), range(count), key=keys)
        yield from _as_finished(client, futures)
    except distributed.KilledWorker as error:
        raise ClusterError(
            f"One task killed {error.allowed_failures + 1} workers in turn, most likely for lack of memory. "
            "Give the workers more memory, or fewer threads."
        ) from None
    except (CancelledError, OSError):
        raise ClusterError("The scheduler went away or cancelled the job. Check it, and run again.") from None
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError):  # The scheduler is gone, or never got the parcel.
                client.cancel(futures)
                client.unregister_worker_plugin(parcel)


@contextmanager
def cluster(address: str | distributed.Client) -> Iterator[Spread]:
    """Runs numbered tasks on the scheduler at `address`. Given a client, it uses that and leaves it open."""
    if isinstance(address, distributed.Client):
        yield partial(_spread, address)
        return
    if not address:  # Dask would start a cluster of its own.
        raise ClusterError(f"Give a scheduler's address, such as tcp://host:8786, not {address!r}.")
    # Made in two steps so that one that fails can be closed. Left to itself, it stalls the exit for a minute.
    client = distributed.Client.__new__(distributed.Client)
    try:
        try:
            distributed.Client.__init__(client, address, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {address!r} ({str(error).strip()}). Start one with "
                "`dask scheduler`, and give the address that it prints, such as tcp://host:8786."
            ) from None
        yield partial(_spread, client)
    finally:
        with silence_logging_cmgr("critical"):  # After a lost scheduler, closing logs a traceback.
            client.close()


def _validate_piece(
    examples: Examples, pieces: Sequence[tuple[list[Recipe], Sequence[Split]]], number: int
) -> list[Outcome]:
    return validate_batch(examples, *pieces[number])


def _joined(folds: Sequence[Outcome]) -> Outcome:
    predicted, scores, blind, features = zip(*folds, strict=True)
    return Outcome(np.concatenate(predicted), np.concatenate(scores), np.concatenate(blind), features[0])


def _validate(
    spread: Spread,
    examples: Examples,
    jobs: list[list[Recipe]],
    splits: Sequence[Split],
    advance: progress.Advance,
) -> list[list[Outcome]]:
    # A light batch's folds share one matrix, so they stay together. The others get a task for each fold.
    owners, pieces = [], []
    for place, job in sorted(enumerate(jobs), key=lambda pair: -work(pair[1])):
        by_fold = job[0].classifier == "blend" or len(jobs) == 1
        for part in [[split] for split in splits] if by_fold else [splits]:
            owners.append(place)
            pieces.append((job, part))
    found = {}
    for number, outcomes in spread(partial(_validate_piece, examples, pieces), len(pieces)):
        found[number] = outcomes
        advance(work(pieces[number][0]) * len(pieces[number][1]))
    by_job: list[list[list[Outcome]]] = [[] for _ in jobs]
    for number, place in enumerate(owners):
        by_job[place].append(found[number])
    return [list(map(_joined, zip(*parts, strict=True))) for parts in by_job]


@contextmanager
def study_runner(address: str | distributed.Client) -> Iterator[Runner]:
    """For `tonesift.study(..., runner=)`: tries the recipes on a cluster, with the same results as here."""
    with cluster(address) as spread:
        yield partial(_validate, spread)


def _frame_text(names: list[Any], model: Labeller, text: str | Sequence[str] | None) -> list[Any]:
    """By name alone, since looking at the cells would compute a partition."""
    if text is not None and (given := list(text) if isinstance(text, list | tuple) else [text]):
        if missing := [name for name in given if name not in names]:
            raise DataError(f"There is no column {missing[0]!r}. {nearest(str(missing[0]), map(str, names))}")
        return given
    if remembered := model.source.texts_among(names):
        return remembered
    likely = [name for name in names if len(names) == 1 or role_of(str(name)) == "text"]
    if len(likely) != 1:
        raise DataError(f"Name the text column with text=. Choose from: {', '.join(map(str, names))}.")
    return likely


def _label_partition(part: Any, model: Labeller, names: Sequence[Any], output: Output) -> Any:
    import pandas as pd

    cells = pl.DataFrame([pl.Series(str(name), as_texts(part[name]), pl.String) for name in names])
    texts = columns.texts_of(cells, cells.columns)
    with one_thread():
        found = model.label(texts)
    if texts and (doubt := model.doubt(texts, *found.word_totals)):
        distributed.warn(doubt, TonesiftWarning)
    predicted, *numbers = output.columns(model, found)
    # A type that can hold a missing label, so that every partition has the same one.
    kind = pd.array(["" if predicted.dtype == pl.String else model.classes[0]]).dtype
    added = {predicted.name: pd.array(predicted.to_list(), kind)}
    return part.assign(**added, **{column.name: column.to_numpy(writable=True) for column in numbers})


def label_frame(
    frame: Any,
    model: Labeller | None = None,
    *,
    text: str | Sequence[str] | None = None,
    proba: bool = False,
    min_confidence: float = 0.0,
    prefix: str = "",
) -> Any:
    """A Dask data frame with the columns that `tonesift predict` adds. Lazy. No model means the lexicons."""
    if not hasattr(frame, "map_partitions"):
        raise DataError(
            f"label_frame takes a Dask data frame, not a {type(frame).__name__}. Use model.predict for that."
        )
    if not isinstance(model := AnyLanguage() if model is None else model, Labeller):
        raise DataError(f"{model!r} is not a model. Pass what tonesift.load or tonesift.train returns.")
    frame = frame.to_frame() if frame.ndim == 1 else frame
    output, names = Output(prefix, proba, min_confidence), _frame_text(list(frame.columns), model, text)
    output.check(model, list(frame.columns))
    label = partial(_label_partition, names=names, output=output)
    # One node of the graph, which workers fetch, and which the scheduler can send again.
    shared = delayed(model, name=f"tonesift-model-{uuid.uuid4().hex}", traverse=False)
    return frame.map_partitions(label, shared, meta=label(frame._meta, model))
