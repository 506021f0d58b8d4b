"""On a real cluster of worker processes, on loopback."""

import json
import logging
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import tonesift
from tonesift.cli.main import main

distributed = pytest.importorskip("distributed")

import dask  # noqa: E402
import dask.dataframe as dd  # noqa: E402
import psutil  # noqa: E402

from tonesift.integrations import dask as integration  # noqa: E402
from tonesift.integrations.dask import ClusterError, cluster, label_frame, study_runner  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::tonesift.TonesiftWarning")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


def parcels(client):
    return [name for name in client.cluster.scheduler.worker_plugins if name.startswith("tonesift")]


def first_to_come(marker):
    """A function that says yes once, in whichever worker asks first, and records that worker's process."""

    def ask():
        try:
            marker.symlink_to(str(os.getpid()))
        except FileExistsError:
            return False
        return True

    return ask


def test_each_worker_gets_the_job_once_and_runs_it_on_one_thread(client, tmp_path):
    """Runs first, while the workers have yet to import Polars."""

    class Task:
        def __setstate__(self, state):
            with (tmp_path / "opened").open("a") as log:
                log.write(f"{os.getpid()}\n")

        def __getstate__(self):
            return True

        def __call__(self, number):
            import polars

            from tonesift.kernels import in_threads

            threads = set(in_threads(lambda _: threading.get_ident(), range(8)))
            return number**2, threads == {threading.get_ident()}, polars.thread_pool_size()

    with cluster(client) as spread:
        assert dict(spread(Task(), 20)) == {number: (number**2, True, 1) for number in range(20)}
    opened = (tmp_path / "opened").read_text().split()
    assert sorted(map(int, opened)) == sorted(client.run(os.getpid).values())
    assert (client.status, parcels(client)) == ("running", [])


def test_a_frame_gets_the_columns_of_predict(client, model, sample):
    texts = [*sample("en")[0][:59], None]
    table = pd.DataFrame({"id": range(60), "review": texts}, index=range(100, 160))
    frame = dd.from_pandas(table, npartitions=4)
    lazy = label_frame(frame[frame["id"] >= 15], model, proba=True)  # leaves an empty partition
    assert sum("tonesift-model" in str(key) for key in lazy.optimize().dask) == 1
    found = client.compute(lazy).result()
    assert found.dtypes.to_dict() == lazy.dtypes.to_dict()
    assert found.index.tolist() == list(range(115, 160))
    assert found["predicted"].tolist() == model.predict(texts[15:])
    assert (
        found.filter(like="proba_").to_numpy().tolist() == model.predict_proba(texts[15:]).round(4).tolist()
    )


def test_a_frame_needs_no_cluster_and_keeps_whole_number_labels():
    texts = [f"{word} {letter}" for word in ("good", "bad") for letter in "abcdefghij"]
    model = tonesift.train(texts, [5] * 10 + [1] * 10, lang="en", classifier="naive-bayes")
    frame = dd.from_pandas(pd.DataFrame({"a": ["good", "zzz", None], "b": [None, "", "bad"]}), npartitions=3)
    found = label_frame(frame, model, text=["a", "b"], min_confidence=0.51, prefix="new_").compute()
    assert found["new_predicted"].array.equals(pd.array([5, None, 1], "Int64"))
    assert label_frame(frame["b"]).compute()["predicted"].tolist() == ["neutral", "neutral", "negative"]
    for keys, message in (({}, "Name the text column"), ({"text": "c"}, "no column 'c'")):
        with pytest.raises(tonesift.DataError, match=message):
            label_frame(frame, model, **keys)
    with pytest.raises(tonesift.DataError, match="already has a column 'predicted'"):
        label_frame(frame.assign(predicted=1), model, text="a")


def test_predict_outlives_a_worker_killed_while_writing(
    client, model_file, sample, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)  # The workers stay where they were.
    names = ["a.csv", "b.parquet", "c.csv", "d.csv", "e.parquet", "f.csv"]
    for number, name in enumerate(names):
        frame = pl.DataFrame({"text": sample()[0][number:]})
        frame.write_csv(name) if name.endswith("csv") else frame.write_parquet(name)
    first, go_on = first_to_come(tmp_path / "stalled"), tmp_path / "go-on"

    def stall_once():
        from tonesift.data.writer import Writer

        def write(self, frame, real=Writer.write):
            real(self, frame)
            stalled = first()
            while stalled and not go_on.exists():
                time.sleep(0.05)

        Writer.write = write

    client.run(stall_once)
    command = ["predict", *names, "--model", model_file, "--proba", "--json", "-o"]
    with ThreadPoolExecutor(1) as pool:
        status = pool.submit(main, [*command, "there", "--scheduler", client.scheduler.address])
        try:
            while not (tmp_path / "stalled").is_symlink() and not status.done():
                time.sleep(0.02)
            assert [path for path in Path("there").rglob("*.part.*") if path.is_file()]
            psutil.Process(int((tmp_path / "stalled").readlink().name)).kill()
        finally:
            go_on.touch()
        assert status.result() == 0
    there = capsys.readouterr().out
    assert main([*command, "here"]) == 0
    assert json.loads(there.replace('"there', '"here')) == json.loads(capsys.readouterr().out)
    assert sorted(path.name for path in Path("there").iterdir()) == names
    for name in names:
        assert Path("there", name).read_bytes() == Path("here", name).read_bytes()


def test_a_study_outlives_every_worker_that_it_began_with(client, sample):
    client.wait_for_workers(2)
    doomed = list(client.run(os.getpid).values())
    keys = {"vary": {"stem": [False, True], "classifier": ["svm", "naive-bayes", "blend"]}, "folds": 3}
    texts, labels = sample("ar")
    with study_runner(client) as runner:

        def killing(examples, jobs, splits, advance):
            def on_result(amount):
                while doomed:
                    psutil.Process(doomed.pop()).kill()
                advance(amount)

            return runner(examples, jobs, splits, on_result)

        there = tonesift.study(
            texts[40:], labels[40:], test=(texts[:40], labels[:40]), runner=killing, **keys
        )
    here = tonesift.study(texts[40:], labels[40:], test=(texts[:40], labels[:40]), **keys)
    assert not doomed
    assert json.dumps(there.data) == json.dumps(here.data)
    assert there.frame("recipe_predictions").equals(here.frame("recipe_predictions"))
    assert parcels(client) == []


def test_a_workers_error_arrives_as_it_is(client):
    def task(number):
        raise tonesift.RecipeError("a plain message")

    with cluster(client) as spread, pytest.raises(tonesift.RecipeError, match="a plain message"):
        list(spread(task, 3))
    assert parcels(client) == []


def test_another_version_on_the_cluster_is_refused(client, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(integration, "version", lambda _name: "2.0" if os.getpid() == here else "1.0")
    with (
        cluster(client) as spread,
        pytest.raises(ClusterError, match=r"has tonesift 1\.0\. Install .*==2\.0"),
    ):
        list(spread(abs, 1))


def test_a_scheduler_that_is_not_there_is_a_clear_error(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("fine\n")
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert (
            main(["predict", str(tmp_path / "a.txt"), "-o", str(tmp_path / "out"), "--scheduler", address])
            == 2
        )
    assert f"Cannot reach a Dask scheduler at {address!r}" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_malformed_address_gives_one_message_and_no_traceback(client, tmp_path):
    (tmp_path / "a.txt").write_text("fine\n")
    address = client.scheduler.address.replace("tcp", "tpc")
    command = [sys.executable, "-m", "tonesift", "predict", "a.txt", "-o", "out", "--scheduler", address]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "unknown address scheme 'tpc'" in done.stderr
