"""A fit as a value: its model, priors, data and sampler settings."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ewfit.errors import InputError, Location
from ewfit.inputs.data import Data
from ewfit.inputs.plugins.sources import STANDARD_MODEL, ModelSource
from ewfit.inputs.priors import parse_entry, parse_prior
from ewfit.physics.model import Model
from ewfit.physics.optional_errors import optional_widths
from ewfit.physics.options import option_names
from ewfit.physics.scenario import Conventions, conventions_of
from ewfit.physics.standard_model.theory_errors import TODAY
from ewfit.physics.theory import Theory
from ewfit.serialise import restored_fields, stored_fields
from ewfit.stats.chains import Lengths
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import Key, names_of
from ewfit.stats.priors.placeholders import DeclaredPrior

# The fields that are stored in a form of their own, or not at all. Any other stores itself.
_BY_HAND = ("models", "priors", "data", "theory", "output", "locations", *option_names(Theory))
_MAKE_THE_MODEL = frozenset({"models", "priors", "fixed", "theory", "options"})


@dataclass(frozen=True)
class Problem:
    """Everything that defines a fit. Every edit returns a new problem.

    `priors` has the sampled parameters, in order, and `fixed` all the others. `observables` are
    stored besides those that are measured. `options` has, by scenario, the options that are not at
    their defaults. Two problems are equal if they give the same draws.

    `is_projection` says that the data are predictions. `assume_universality` lets data for equal
    leptons stand in a fit that tells them apart. `excluded` has the observables that the config
    leaves out altogether, and that a projection leaves out too. `warnings` are those of reading the
    config, and `locations` has the lines that name the model and each data set, for messages.
    """

    name: str = field(compare=False)
    title: str = field(compare=False)
    models: tuple[ModelSource, ...]
    priors: Mapping[Key, Any]
    fixed: Mapping[str, float]
    data: Data = field(repr=False)
    theory: Theory = field(default_factory=Theory)
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    is_projection: bool = field(default=False, compare=False)
    assume_universality: bool = False
    excluded: tuple[str, ...] = field(default=(), compare=False)
    observables: tuple[str, ...] = ()
    method: str = "auto"
    lengths: Lengths = field(default_factory=Lengths)
    seed: int | None = None
    output: Path | None = field(default=None, compare=False)
    config_text: str = field(default="", compare=False, repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False, repr=False)
    locations: Mapping[str, Location] = field(default_factory=dict, compare=False, repr=False)

    @property
    def sampled(self) -> tuple[str, ...]:
        return tuple(name for key in self.priors for name in names_of(key))

    @functools.cached_property
    def model(self) -> Model:
        """The model. For a plug-in, this runs its code."""
        listed = dict.fromkeys(self.sampled) | dict(self.fixed)
        scenarios = [source.load() for source in self.models]
        return Model(scenarios, listed, theory=self.theory, options=self.options)

    @property
    def conventions(self) -> Conventions | None:
        """Such as the SMEFT's scale, order and flavour assumption. This runs no plug-in."""
        shipped = [source.load() for source in self.models if source.text is None]
        chosen = [each.with_options(self.options.get(each.name, {})) for each in shipped]
        return conventions_of(chosen, self.theory)

    def __getstate__(self) -> dict[str, Any]:
        """A loaded model holds functions, which a worker gets by loading it again."""
        return {name: value for name, value in vars(self).items() if name != "model"}

    def replace(self, **fields: Any) -> "Problem":
        """The problem with other values of these fields.

        New data and observables bring their theory errors, as in a config, unless priors are given.
        """
        edited = dataclasses.replace(self, **fields)
        if "priors" not in fields and (errors := self._errors_brought_by(edited)):
            return dataclasses.replace(edited, priors={**self.priors, **errors})
        if "model" in vars(self) and _MAKE_THE_MODEL.isdisjoint(fields):
            vars(edited)["model"] = self.model
        return edited

    def _errors_brought_by(self, edited: "Problem") -> dict[Key, Gaussian]:
        """They are today's, or the future ones if that of mW is. Without any, there are none."""
        is_same = edited.data is self.data and edited.observables is self.observables
        if is_same or TODAY.keys().isdisjoint(self.sampled):
            return {}
        before, after = ({*x.observables, *(m.quantity for m in x.data)} for x in (self, edited))
        if not optional_widths("present", after - before):
            return {}
        of_mW = self.priors.get("theory_mW")
        is_future = isinstance(of_mW, Gaussian) and of_mW.sigma < TODAY["theory_mW"]
        new = after - before - edited.model.own_observables.keys()
        return {
            name: Gaussian(0.0, width)
            for name, width in optional_widths("future" if is_future else "present", new).items()
            if name not in self.sampled and name not in edited.fixed
        }

    def without(self, names: str | Iterable[str]) -> "Problem":
        """The problem less these measurements."""
        return self.replace(data=self.data.without(names))

    def with_prior(self, name: str, prior: DeclaredPrior | float | str) -> "Problem":
        """The problem with one parameter under another prior, or fixed at a number."""
        prior = parse_prior(prior) if isinstance(prior, str) else prior
        if name in self.sampled and name not in self.priors:
            block = next(key for key in self.priors if name in names_of(key))
            raise InputError(f"{name} shares the prior of {', '.join(block)}; replace that whole")
        priors, fixed = dict(self.priors), dict(self.fixed)
        if isinstance(prior, int | float):
            priors.pop(name, None)
            fixed[name] = float(prior)
        else:
            fixed.pop(name, None)
            priors[name] = prior
        edited = self.replace(priors=priors, fixed=fixed)
        edited.model.parameter(name)
        return edited

    def option_texts(self) -> dict[str, str]:
        """The options of the theory, by key, and of the scenarios, by ``scenario.key``."""
        return {key: str(value) for key, value in dataclasses.asdict(self.theory).items()} | {
            f"{scenario}.{key}": str(value)
            for scenario, options in self.options.items()
            for key, value in options.items()
        }

    def settings(self) -> dict[str, str]:
        """Everything but the data that decides the draws, as text."""
        return {
            "model": ", ".join(source.name for source in self.models) or STANDARD_MODEL,
            **{", ".join(names_of(key)): str(prior) for key, prior in self.priors.items()},
            **{name: repr(value) for name, value in self.fixed.items()},
            **self.option_texts(),
            "observables": ", ".join(self.observables) or "none",
            "method": self.method,
            **{name: str(value) for name, value in dataclasses.asdict(self.lengths).items()},
            "seed": "none" if self.seed is None else str(self.seed),
        }

    def differences(self, other: "Problem") -> list[str]:
        """In words, how `other` differs."""
        before, after = self.settings(), other.settings()
        found = [
            f"{name} changes from {before.get(name, 'none')} to {after.get(name, 'none')}"
            for name in before | after
            if before.get(name) != after.get(name)
        ]
        digests = {source.name: source.digest for source in self.models}
        found += [
            f"the plug-in {source.name} is edited"
            for source in other.models
            if digests.get(source.name, source.digest) != source.digest
        ]
        found += self.data.differences(other.data)
        if not found and (self.sampled, self.data.names) != (other.sampled, other.data.names):
            found.append("the order of the parameters or measurements changes")
        return found

    def to_json(self) -> dict[str, Any]:
        return {
            **stored_fields(self, but=_BY_HAND),
            **stored_fields(self.theory),
            "models": [source.to_json() for source in self.models],
            "priors": [
                [", ".join(names_of(key)), str(prior)] for key, prior in self.priors.items()
            ],
            "data": self.data.to_json(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Problem":
        """The inverse of `to_json`. It runs no plug-in."""
        return cls(
            **restored_fields(cls, stored, but=_BY_HAND),
            theory=Theory.from_json(stored),
            models=tuple(map(ModelSource.from_json, stored["models"])),
            priors=dict(parse_entry(key, text) for key, text in stored["priors"]),
            data=Data.from_json(stored["data"]),
        )
