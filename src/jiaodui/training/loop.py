"""The one training loop: seeded, logged, and resumable after a kill."""

import math
import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from torch import Tensor, nn

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import ProgressBar, say
from jiaodui.text.saving import replacing
from jiaodui.training.curves import write_curves
from jiaodui.training.recipe import Schedule

WORK = "work"
"""The subfolder of a run's output that the finished model does not need."""
CHECKPOINT_VERSION = 3


class Evaluation(NamedTuple):
    merit: float
    """The checkpoint with the highest is kept."""
    figures: dict[str, float]


class Task(Protocol):
    @property
    def model(self) -> nn.Module: ...

    def __len__(self) -> int:
        """Examples in one epoch."""

    def parameter_groups(self, device: torch.device) -> list[dict[str, Any]]:
        """The optimiser's groups, asked for once the model is on its device."""

    def loss(self, model: nn.Module, numbers: Sequence[int]) -> tuple[Tensor, int]:
        """The loss summed over these examples, and how many predictions it covers."""

    def evaluate(self) -> Evaluation: ...

    def save(self, folder: Path) -> None: ...


@dataclass
class _Progress:
    step: int = 0
    log: list[dict[str, float]] = field(default_factory=list)
    best_merit: float = -math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    best_figures: dict[str, float] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return self.log[-1].get("seconds", 0) if self.log else 0


def rate_factor(step: int, steps: int, warmup: float) -> float:
    """Rises in a line through the warm-up, then falls in a line to zero."""
    rising = max(1, round(steps * warmup))
    return min((step + 1) / rising, (steps - step) / max(1, steps - rising + 1))


def cpu_has_bf16() -> bool:
    """Without these instructions, bfloat16 is slower than float32."""
    capabilities: Any = getattr(torch.cpu, "get_capabilities", dict)  # Older releases cannot tell.
    return any(map(capabilities().get, ("avx512_bf16", "amx_bf16")))


def _processes() -> PartialState:
    # Launched as several processes without a GPU, accelerate joins them only if told to use the CPU.
    return PartialState(cpu=not torch.cuda.is_available())


def training_device() -> torch.device:
    device: torch.device = _processes().device
    return device


def is_main_process() -> bool:
    return bool(_processes().is_main_process)


def cpu_precision(schedule: Schedule) -> torch.autocast:
    """Not left to accelerate, which allows a process only one precision."""
    return torch.autocast("cpu", enabled=schedule.cpu_bf16 and cpu_has_bf16() and not torch.cuda.is_available())


class Trainer:
    def __init__(
        self, task: Task, schedule: Schedule, seed: int, output: Path, identity: dict[str, Any], inputs: str = ""
    ) -> None:
        """`identity` describes the run and `inputs` what it reads, so that another's checkpoint is left alone."""
        self._task, self._schedule, self._seed, self._output = task, schedule, seed, output
        self._identity, self._inputs = identity, inputs
        self._checkpoint = output / WORK / "checkpoint.pt"
        self._most_steps = schedule.steps_for(len(task))
        bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
        self._accelerator = Accelerator(
            mixed_precision="bf16" if bf16 else "no",
            cpu=training_device().type == "cpu",
            # Drop-net leaves a different branch unused at each step.
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        # cuDNN's attention plans anew for each shape, and no two of our batches have the same.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self._model = self._accelerator.prepare(task.model)
        groups = task.parameter_groups(self._accelerator.device)
        self._optimizer = torch.optim.AdamW(groups, betas=schedule.betas, fused=True)
        self._peak_rates = [group["lr"] for group in self._optimizer.param_groups]
        self._progress = _Progress()

    def run(self) -> dict[str, float]:
        """Returns the figures of the checkpoint that it kept."""
        schedule, main = self._schedule, self._accelerator.is_main_process
        self._checkpoint.parent.mkdir(parents=True, exist_ok=True)
        if self._checkpoint.exists():
            self._resume()
        if main and self._accelerator.num_processes > 1:
            say(f"each batch is split between {self._accelerator.num_processes} processes")
        progress = self._progress
        began = time.monotonic() - progress.seconds
        with ProgressBar("training", self._steps, done=progress.step, shown=main, logged=True) as bar:
            while progress.step < self._steps:
                entry = {"step": progress.step + 1, "loss": self._take_step(), "seconds": self._since(began)}
                progress.step += 1
                progress.log.append(entry)
                last = progress.step >= self._steps
                if main and (last or progress.step % schedule.evaluate_every == 0):
                    entry |= self._evaluate()
                if main and (last or progress.step % schedule.checkpoint_every == 0):
                    self._write_checkpoint()
                bar.advance(1, total=max(progress.step, self._steps))
        if main:
            self._task.model.load_state_dict(progress.best_weights, strict=False)
            self._task.save(self._output)
        self._accelerator.wait_for_everyone()
        return progress.best_figures

    @property
    def _steps(self) -> int:
        """The schedule's, or as many as fit in its minutes at the pace so far."""
        minutes, progress = self._schedule.minutes, self._progress
        if not (minutes and progress.seconds):
            return self._most_steps
        return min(self._most_steps, int(progress.step * 60 * minutes / progress.seconds))

    def _since(self, began: float) -> float:
        """The same in every process, so that all stop at one step."""
        seconds = torch.tensor(time.monotonic() - began, device=self._accelerator.device)
        return float(self._accelerator.reduce(seconds, "mean"))

    def _take_step(self) -> float:
        accelerator, schedule, step = self._accelerator, self._schedule, self._progress.step
        # Seeding each step makes dropout the same in a resumed run as in an unbroken one.
        torch.manual_seed(hash((self._seed, step, accelerator.process_index)))
        for group, peak in zip(self._optimizer.param_groups, self._peak_rates, strict=True):
            group["lr"] = peak * rate_factor(step, self._steps, schedule.warmup)
        self._model.train()
        numbers = range(step * schedule.batch_size, (step + 1) * schedule.batch_size)
        shares = accelerator.num_processes * schedule.accumulate
        if shares > len(numbers):
            raise JiaoduiError(f"batch_size is too small to split into {shares} parts")
        totals = torch.zeros(2, device=accelerator.device)
        for share in range(accelerator.process_index, shares, accelerator.num_processes):
            with cpu_precision(schedule):
                loss, count = self._task.loss(self._model, numbers[share::shares])
            accelerator.backward(loss)
            totals += torch.stack([loss.detach(), loss.new_tensor(count)])
        total, predictions = accelerator.reduce(totals, "sum").tolist()
        if not math.isfinite(total):
            raise JiaoduiError(f"the loss is {total} at step {step + 1}; lower the learning rate")
        trained = [p for p in self._model.parameters() if p.grad is not None]
        # Processes average their gradients; we want the mean over all their predictions.
        torch._foreach_mul_([p.grad for p in trained], accelerator.num_processes / max(predictions, 1))
        nn.utils.clip_grad_norm_(trained, schedule.clip_norm)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return float(total / max(predictions, 1))

    def _trained_weights(self) -> dict[str, Tensor]:
        parameters = self._task.model.named_parameters()
        return {name: p.detach().to("cpu", copy=True) for name, p in parameters if p.requires_grad}

    def _evaluate(self) -> dict[str, float]:
        self._model.eval()
        with torch.no_grad(), cpu_precision(self._schedule):
            merit, figures = self._task.evaluate()
        progress = self._progress
        if merit >= progress.best_merit:
            progress.best_merit, progress.best_weights, progress.best_figures = merit, self._trained_weights(), figures
        say(f"step {progress.step}: dev " + ", ".join(f"{name} {value:.4f}" for name, value in figures.items()))
        return {f"dev_{name}": value for name, value in figures.items()}

    def _write_checkpoint(self) -> None:
        state = {
            "format": CHECKPOINT_VERSION,
            "identity": self._identity,
            "inputs": self._inputs,
            "weights": self._trained_weights(),
            "optimizer": self._optimizer.state_dict(),
            "progress": vars(self._progress),
        }
        with replacing(self._checkpoint) as draft:
            torch.save(state, draft)
        write_curves(self._progress.log, self._checkpoint.parent)

    def _resume(self) -> None:
        try:
            state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise JiaoduiError(f"{self._checkpoint} is damaged; delete it to start again") from None
        if state["format"] > CHECKPOINT_VERSION:
            raise JiaoduiError(f"{self._checkpoint}: made by a newer jiaodui; upgrade to resume it")
        if state["identity"] != self._identity:
            raise JiaoduiError(f"{self._output} holds a run of another recipe; remove it or choose another output")
        # Checkpoints before version 3 did not record their inputs.
        if state.get("inputs", self._inputs) != self._inputs:
            raise JiaoduiError(
                f"{self._output} holds a run whose start or data has changed since; remove it or choose another output"
            )
        self._task.model.load_state_dict(state["weights"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        self._progress = _Progress(**state["progress"])
        say(f"resuming after step {self._progress.step}")
