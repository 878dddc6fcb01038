"""Runs shards on Ray Data. Only the driver's node touches the corpus, so the nodes need no shared disk."""

import json
import logging
import os
import socket
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Any
from unittest.mock import patch

import ray
from ray._private import ray_constants, services
from ray.exceptions import RayError

from jiaodui.batch.corpus import Edits
from jiaodui.batch.shards import Shards
from jiaodui.checks.own.file import parse_rules
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import Proofreader, pipeline_of
from jiaodui.runtime.workers import usable_cores

Batch = dict[str, Any]

_CONNECT_SECONDS = 10
_FAILURES_IN_A_ROW = 10
"""So many are the fault of the worker, not of the records."""


def pipeline_for(keywords: dict[str, Any]) -> Pipeline:
    """They are those of `Proofreader`, but `rules` is the file's text."""
    own = (parse_rules(keywords["rules"], "rules"),) if "rules" in keywords else ()
    proofreader = Proofreader(llm="", **{name: value for name, value in keywords.items() if name != "rules"})
    return pipeline_of(proofreader).varied(own=own, unseen=True, trusted=keywords["sensitivity"] != "low")


class Worker:
    """One to a core. It loads the model once."""

    def __init__(self, keywords: dict[str, Any]) -> None:
        os.environ["JIAODUI_THREADS"] = "1"
        self._pipeline = pipeline_for(keywords)

    def __call__(self, batch: Batch) -> Batch:
        return {"key": batch["key"], "edits": [json.dumps(self._check(json.loads(texts))) for texts in batch["texts"]]}

    def _check(self, texts: list[str]) -> list[Edits | str]:
        """For each text its edits, or why checking it failed."""
        results: list[Edits | str] = []
        for text in texts:
            try:
                [report] = self._pipeline.check_many([text])
                results.append([asdict(edit) for edit in report.edits])
            except Exception as error:
                results.append(f"{type(error).__name__}: {error}")
                if len(results) >= _FAILURES_IN_A_ROW and all(
                    isinstance(r, str) for r in results[-_FAILURES_IN_A_ROW:]
                ):
                    raise
        return results


def _require_listener(address: str) -> None:
    """Ray would try a wrong address for many minutes."""
    host, _, port = address.rpartition(":")
    if "://" in address or not port.isdecimal():
        raise JiaoduiError(tr("--address must be auto or the head's HOST:PORT; run this on a node of the cluster"))
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, OverflowError) as error:
        raise JiaoduiError(
            tr("no Ray cluster answers at {address} ({reason})", address=address, reason=error)
        ) from None


@contextmanager
def _on_loopback() -> Iterator[None]:
    """Ray runs code for whoever reaches it, and unless told that it is no cluster it swaps 127.0.0.1 for the
    machine's public address. This process has read the switch already; those that it starts have not."""
    name = ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR
    with (
        patch.dict(os.environ, {name: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage statistics off, this process would call the clouds' metadata services.
        patch.object(services, "start_api_server", return_value=(None, None)),
    ):
        yield


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    if address not in (None, "auto"):
        _require_listener(str(address))
    embedded = {"num_cpus": usable_cores(), "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    warnings.filterwarnings("ignore", "Tip: In future versions of Ray", FutureWarning)
    started = False
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **({} if address else embedded))  # type: ignore[arg-type]
        started = True
        yield
    except Exception as error:
        # A start that times out, as on a busy machine, raises a bare Exception.
        if started and not isinstance(error, RayError | ConnectionError):
            raise
        cause = str(error).strip().rpartition("\n")[2]
        raise JiaoduiError(
            tr("Ray failed: {reason}\nWhat was finished is kept; run again to go on.", reason=cause)
        ) from None
    finally:
        ray.shutdown()


def check_shards(
    shards: Shards, keys: Sequence[str], keywords: dict[str, Any], address: str | None
) -> Iterator[tuple[str, str]]:
    """Each key with its edits as JSON, as they are finished. Ray gives a dead worker's shard to another."""
    with nullcontext() if address else _on_loopback(), _connected(address):
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        context.log_internal_stack_trace = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        resources, on_gpu = ray.cluster_resources(), keywords["device"] == "cuda"
        workers = max(1, min(len(keys), int(resources.get("CPU", 1))))
        if on_gpu and not resources.get("GPU"):
            raise JiaoduiError(tr("device is cuda, but Ray knows of no GPU"))
        results = (
            ray.data.from_items([{"key": key} for key in keys], override_num_blocks=len(keys))
            .map(
                lambda row: row | {"texts": shards.texts(row["key"])},
                num_cpus=0,
                compute=ray.data.TaskPoolStrategy(size=1),
                label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
            )
            .map_batches(
                Worker,
                fn_constructor_args=[keywords],
                batch_size=1,
                compute=ray.data.ActorPoolStrategy(
                    min_size=1, initial_size=workers, max_size=workers, max_tasks_in_flight_per_actor=1
                ),
                num_cpus=1,
                num_gpus=max(0.25, min(1, resources["GPU"] // workers)) if on_gpu else 0,
            )
        )
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
            yield from zip(batch["key"], batch["edits"], strict=True)
