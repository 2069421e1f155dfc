"""What pseudo-experiments say about a decision between two models, and the file that keeps it."""

import dataclasses
import functools
import io
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.errors import InputError
from ewfit.files.kinds import CALIBRATION
from ewfit.files.writing import note_input, write_file
from ewfit.fit.storage.record import dataset_name
from ewfit.inputs.plugins.files import PluginFiles, naming_plugins
from ewfit.inputs.problem import Problem
from ewfit.serialise import jsonable
from ewfit.stats.evidence.decisions import (
    DecisionRule,
    Estimate,
    OperatingCharacteristic,
    Rate,
    Roc,
)
from ewfit.version import __version__

FORMAT, FORMAT_KEY = 2, "ewfit_calibration_format"
HYPOTHESES = ("h0", "h1")
ARRAYS = ("ln_bayes_factor", "error", "reliable")
MOST_UNRELIABLE = 0.01
# Errors of this share of the spread of ln B widen it by 3 %.
MOST_NOISE = 0.25
FEWEST_FOR_SPREAD, MOST_FOR_SPREAD = 20, 10_000


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A model, and the pseudo-experiments in which it is true."""

    label: str
    problem: Problem
    ln_bayes_factor: Floats
    """Of H1 against H0, for each toy. `error` is its Monte Carlo error."""
    error: Floats
    reliable: Booleans
    truths: dict[str, Floats]
    """Each toy's true new-physics parameters."""

    @property
    def unreliable(self) -> int:
        return int(np.count_nonzero(~self.reliable))

    @property
    def is_noisy(self) -> bool:
        """Whether Monte Carlo errors make up a notable part of the spread of ln B."""
        ln_b, error = self.ln_bayes_factor[:MOST_FOR_SPREAD], self.error[:MOST_FOR_SPREAD]
        low, high = np.quantile(ln_b, [0.16, 0.84], method="nearest").tolist()
        spread = (high - low) / 2
        return len(ln_b) >= FEWEST_FOR_SPREAD and bool(np.median(error) > MOST_NOISE * spread)


@dataclass(frozen=True)
class Threshold:
    """The ln B above which to choose H1 for a wanted Type I rate. None if toys are too few."""

    type_1_rate: float
    ln_bayes_factor: Estimate | None
    type_2_error: Rate | None


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """What `calibrate` returns and `Calibration.open` reads."""

    h0: Hypothesis
    h1: Hypothesis
    rule: DecisionRule
    type_1_rates: tuple[float, ...]
    observed: Estimate
    """ln B of the real data."""
    observed_reliable: bool
    seed: int
    remarks: tuple[str, ...] = ()
    """What the two models gave reason to warn of."""

    def __repr__(self) -> str:
        return f"<Calibration of {self.h1.label} against {self.h0.label}, {self.toys:,} toys each>"

    @property
    def toys(self) -> int:
        return len(self.h0.reliable)

    @functools.cached_property
    def characteristic(self) -> OperatingCharacteristic:
        return OperatingCharacteristic(self.h0.ln_bayes_factor, self.h1.ln_bayes_factor)

    @property
    def type_1_error(self) -> Rate:
        return self.characteristic.type_1_error(self.rule.threshold)

    @property
    def type_2_error(self) -> Rate:
        return self.characteristic.type_2_error(self.rule.threshold)

    @property
    def expected_cost(self) -> Estimate:
        return self.characteristic.expected_cost(self.rule)

    @property
    def p_value(self) -> Rate:
        """The share of toys under H0 whose ln B is at least that of the real data."""
        return self.characteristic.p_value(self.observed.value)

    @property
    def roc(self) -> Roc:
        return self.characteristic.roc()

    @property
    def thresholds(self) -> list[Threshold]:
        found = {rate: self.characteristic.threshold_for(rate) for rate in self.type_1_rates}
        return [
            Threshold(rate, ln_b, self.characteristic.type_2_error(ln_b.value) if ln_b else None)
            for rate, ln_b in found.items()
        ]

    @property
    def converged(self) -> bool:
        """Whether the evidences can be trusted, and are precise enough to rank the toys."""
        most = max(self.h0.unreliable, self.h1.unreliable)
        is_noisy = self.h0.is_noisy or self.h1.is_noisy
        return self.observed_reliable and most <= MOST_UNRELIABLE * self.toys and not is_noisy

    @property
    def warnings(self) -> list[str]:
        found = [
            f"{each.unreliable:,} of the {self.toys:,} toys under {each.label} have an evidence "
            f"that rests on too few points; they count as estimated, so the Type {kind} rate may "
            f"be off by up to {each.unreliable / self.toys:.2g}"
            for kind, each in (("I", self.h0), ("II", self.h1))
            if each.unreliable
        ]
        if self.h0.is_noisy or self.h1.is_noisy:
            found.append(
                "ln B varies between toys by little more than its Monte Carlo error, as when the "
                "data can hardly tell the models apart; the rates and the p-value are not reliable"
            )
        if not self.observed_reliable:
            found.append("ln B of the real data, and so its p-value, rests on too few points")
        return [*found, *self.remarks]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        models = [
            {"label": each.label, "title": each.problem.title, "unreliable": each.unreliable}
            for each in (self.h0, self.h1)
        ]
        names = "type_1_error type_2_error expected_cost p_value thresholds converged warnings roc"
        return jsonable(
            {"models": models, "toys": self.toys, "seed": self.seed, **vars(self.rule)}
            | {"threshold": self.rule.threshold, "ln_bayes_factor": self.observed}
            | {name: getattr(self, name) for name in names.split()}
        )

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write HDF5, whole or not at all. An earlier file is kept, unless `force` is set."""
        settings = {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name not in HYPOTHESES
        }
        image = io.BytesIO()
        with h5py.File(image, "w") as file:
            file.attrs.update({FORMAT_KEY: FORMAT, "ewfit_version": __version__})
            file["ewfit/settings"] = json.dumps(jsonable(settings, non_finite=str))
            file["ewfit/summary"] = json.dumps(self.to_json())
            for key, each in zip(HYPOTHESES, (self.h0, self.h1), strict=True):
                model = {"label": each.label, "problem": each.problem.to_json()}
                file[f"ewfit/{key}"] = json.dumps(model | {"truths": list(each.truths)})
                for name in ARRAYS:
                    file.create_dataset(f"{key}/{name}", data=getattr(each, name), fletcher32=True)
                for name, values in each.truths.items():
                    place = f"{key}/truths/{dataset_name(name)}"
                    file.create_dataset(place, data=values, fletcher32=True)
        write_file(path, image.getvalue(), CALIBRATION, force=force)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, plugin: PluginFiles = None) -> "Calibration":
        """Read what `save` wrote. This runs no plug-in, but lets later analyses run `plugin`."""
        note_input(path)
        if not is_calibration(path):
            raise InputError(f"{path} is not a calibration; give a file that ewfit calibrate wrote")
        try:
            with naming_plugins(plugin), Path(path).open("rb") as raw, h5py.File(raw, "r") as file:
                if file.attrs[FORMAT_KEY] > FORMAT:
                    raise InputError(f"{path} is newer than this version reads; upgrade ewfit")
                settings = json.loads(file["ewfit/settings"][()])
                return cls(
                    read_hypothesis(file, "h0"),
                    read_hypothesis(file, "h1"),
                    DecisionRule(**settings["rule"]),
                    tuple(settings["type_1_rates"]),
                    Estimate(**{key: float(each) for key, each in settings["observed"].items()}),
                    settings["observed_reliable"],
                    settings["seed"],
                    tuple(settings.get("remarks", ())),
                )
        except (OSError, LookupError, TypeError, json.JSONDecodeError) as error:
            raise InputError(f"{path} is damaged; run ewfit calibrate again") from error


def read_hypothesis(file: h5py.File, key: str) -> Hypothesis:
    model = json.loads(file[f"ewfit/{key}"][()])
    return Hypothesis(
        model["label"],
        Problem.from_json(model["problem"]),
        **{name: file[f"{key}/{name}"][()] for name in ARRAYS},
        truths={name: file[f"{key}/truths/{dataset_name(name)}"][()] for name in model["truths"]},
    )


def is_calibration(path: str | os.PathLike[str]) -> bool:
    try:
        with Path(path).open("rb") as handle, h5py.File(handle, "r") as file:
            return FORMAT_KEY in file.attrs
    except OSError:
        return False
