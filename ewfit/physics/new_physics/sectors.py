"""The sectors that take a model's scenarios from their parameters to the shifted observables."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ewfit.physics.effects.context import CONTEXT, context
from ewfit.physics.effects.direct_shifts import DIRECT, DirectShifts, direct_sectors
from ewfit.physics.effects.gaps import gap_sectors
from ewfit.physics.effects.shifts import FIRST_ORDER, SHIFTS, Shifts
from ewfit.physics.new_physics.combination import Modifiers, added, combining
from ewfit.physics.new_physics.shifted import IN_FULL, SHIFTED, shifted_dalpha
from ewfit.physics.off_peak.contact_terms import CONTACT_ENERGIES, ContactTerms, contact_record
from ewfit.physics.options import read_options
from ewfit.physics.scenario import Scenario, no_shifts
from ewfit.physics.sector import FormulaSector, Outside, Record, Sector, Setting, TableSector
from ewfit.physics.standard_model.scheme import DALPHA, INPUT_VALUES
from ewfit.physics.standard_model.sectors import (
    DISTINCT,
    POSITIVE,
    PREDICTED,
    PREDICTED_DALPHA,
    STANDARD,
    W_BOSON,
)
from ewfit.physics.theory import Theory

# After a scenario's prefix and before a W or Z observable's name: what is added to its prediction.
# A scenario that gives any of these moves the W and Z observables by them alone.
CHANGE = "change."


@dataclass(frozen=True, eq=False, kw_only=True)
class ScenarioFormula(FormulaSector):
    """One of a scenario's functions, which may be a user's, and which `returns` this type."""

    scenario: Scenario
    returns: type


def call(
    scenario: Scenario,
    function: Callable[..., Any],
    returns: type,
    result: Record,
    *more: Record,
    **declarations: Any,
) -> ScenarioFormula:
    arguments = (Record.of(scenario.record), CONTEXT, *more)
    return ScenarioFormula(
        function, arguments, result, scenario=scenario, returns=returns, **declarations
    )


def context_sectors() -> Iterator[Sector]:
    """No scenario applies where the tree-level or the on-shell weak angle is not real."""

    def refusal(_name: str, _value: float) -> str:
        return "there is no real weak angle at these inputs; check them, mZ above all"

    yield FormulaSector(context, (INPUT_VALUES, W_BOSON), CONTEXT)
    yield TableSector.of(
        {"angle.tree": {"sm.s2": 1.0}, "angle.on_shell": {"mZ": 1.0, "standard.mW": -1.0}},
        domain={"angle.tree": (POSITIVE[0], math.nextafter(0.5, 0)), "angle.on_shell": POSITIVE},
        outside=Outside.NO_LIKELIHOOD,
        refusal=refusal,
    )


def allowed_sector(scenario: Scenario, allowed: Callable[..., bool], flag: str) -> Sector:
    rule = (allowed.__doc__ or "Choose another point.").strip()
    return call(
        scenario,
        allowed,
        bool,
        Record.number(flag),
        domain={flag: (1.0, 1.0)},
        outside=Outside.NO_PRIOR,
        refusal=lambda *_: f"model {scenario.name} rules out these parameters. {rule}",
    )


def contact_sectors(scenario: Scenario, terms: Callable[..., Any], prefix: str) -> Iterator[Sector]:
    for sqrt_s in CONTACT_ENERGIES:
        q2, result = Record.number(f"{prefix}q2.{sqrt_s}"), contact_record(sqrt_s, prefix)
        yield TableSector.of({}, {q2.names[0]: sqrt_s**2})
        yield call(scenario, terms, ContactTerms, result, q2, linear_in=scenario.linear)


def direct_record(prefix: str) -> Record:
    return Record(DirectShifts, tuple(prefix + name for name in DIRECT.names))


def shift_sectors(scenario: Scenario, setting: Setting) -> Iterator[Sector]:
    """What gives some or all of a scenario's shifts."""
    record = setting.shifts
    yield from gap_sectors(scenario.name, scenario.formula_gaps, setting.prefix)
    if scenario.contact_terms:
        yield from contact_sectors(scenario, scenario.contact_terms, setting.prefix)
    if function := scenario.direct_shifts:
        result = direct_record(setting.prefix)
        yield call(scenario, function, DirectShifts, result, linear_in=scenario.linear)
    if scenario.shifts is not no_shifts:
        steady = set(record.names).difference(record.named(FIRST_ORDER))
        yield call(
            scenario, scenario.shifts, Shifts, record, linear_in=scenario.linear, steady=steady
        )
    if scenario.sectors:
        yield from scenario.sectors(setting)


def observable_sectors(scenario: Scenario, is_alone: bool) -> Iterator[Sector]:
    for each in scenario.observables:
        # What `linear` promises of the predictions holds for the scenario's own effects only.
        is_linear = not each.takes_predictions or (is_alone and bool(scenario.linear))
        yield call(
            scenario,
            each.function,
            float,
            Record.number(each.quantity.name),
            *[PREDICTED] * each.takes_predictions,
            linear_in=[*scenario.linear, *PREDICTED.names * is_linear],
            observables=[each.quantity],
        )


def keeps_standard(sector: Sector, names: Collection[str], is_alone: bool) -> bool:
    """Whether a sector is known to leave these shifts at their Standard Model values."""
    if isinstance(sector, ScenarioFormula):
        linear, parameters = sector.scenario.linear, sector.scenario.parameters
        return is_alone or len(set(linear)) == len(parameters)
    return set(names).isdisjoint(sector.gives)


def new_physics_sectors(
    scenarios: Sequence[Scenario],
    options: Mapping[str, Mapping[str, Any]],
    listed: Collection[str],
    theory: Theory,
    effects: Sequence[str],
) -> Iterator[Sector]:
    """They give `SHIFTS`, `PREDICTED`, the parts' `effects` and the scenarios' own observables."""
    if not scenarios:
        yield TableSector.of({}, dict(zip(SHIFTS.names, Shifts(), strict=True)))
        yield TableSector.of({name: {} for name in effects})
        yield TableSector.passing(dict(zip(PREDICTED.names, STANDARD.names, strict=True)))
        yield TableSector.passing({PREDICTED_DALPHA: DALPHA})
        return
    yield from context_sectors()
    is_alone, is_linear = len(scenarios) == 1, True
    records = [
        SHIFTS if is_alone else Record.of(Shifts, f"scenario{k}.") for k in range(len(scenarios))
    ]
    terms: dict[str, dict[str, float]] = {name: {} for name in effects}
    changes: dict[str, dict[str, float]] = {}
    through_shifts = []
    for k, (scenario, record) in enumerate(zip(scenarios, records, strict=True)):
        if scenario.allowed:
            yield allowed_sector(scenario, scenario.allowed, f"scenario{k}.allowed")
        chosen = scenario.options and read_options(scenario.options, options.get(scenario.name, {}))
        setting = Setting(chosen, theory, record, f"scenario{k}.")
        own = list(shift_sectors(scenario, setting))
        yield from own
        is_linear &= all(keeps_standard(each, record.named(IN_FULL), is_alone) for each in own)
        given = {*listed, *(name for each in own for name in each.gives)}
        for name in effects:
            terms[name] |= dict.fromkeys(given & {setting.prefix + name}, 1.0)
        direct = [name for name in given if name.startswith(setting.prefix + CHANGE)]
        for name in direct:
            changes.setdefault(name.removeprefix(setting.prefix + CHANGE), {})[name] = 1.0
        through_shifts += [] if direct else [record]
        constants = dict(zip(record.names, Shifts(), strict=True)) | dict(scenario.unlisted)
        yield TableSector.of({}, {n: value for n, value in constants.items() if n not in given})
        yield from observable_sectors(scenario, is_alone)
    yield TableSector.of(terms)
    if not is_alone:
        yield from combining(records)
    added_last = [direct_record(f"scenario{k}.") for k, s in enumerate(scenarios) if s.is_direct]
    predicted = Record.of(PREDICTED.kind, "before_direct.") if added_last else PREDICTED
    yield from predicted_sectors(through_shifts, changes, is_linear, theory.scheme, predicted)
    if added_last:
        yield from direct_sectors(added_last, predicted, PREDICTED)


def predicted_sectors(
    records: Sequence[Record],
    changes: Mapping[str, Mapping[str, float]],
    is_linear: bool,
    scheme: str,
    predicted: Record,
) -> Iterator[Sector]:
    """`predicted`, from these records of shifts and the terms that are added to each observable."""
    shifts, result = SHIFTS, predicted
    if changes:
        # The W and Z observables use none of the fields that multiply.
        fields = zip(Shifts._fields, SHIFTS.names, strict=True)
        shifts = Record(
            Shifts, tuple(n if f in Modifiers._fields else f"remaining.{f}" for f, n in fields)
        )
        result = Record.of(PREDICTED.kind, "shifted.") if records else STANDARD
        yield added(records, shifts)
        names = zip(PREDICTED.kind._fields, predicted.names, result.names, strict=True)
        yield TableSector.of({to: {of: 1.0, **changes.get(name, {})} for name, to, of in names})
    if records:
        # What is kept in full acts on the first-order terms too, and bends them.
        linear_in = shifts.named(FIRST_ORDER) if is_linear else ()
        arguments = (*DISTINCT, CONTEXT, shifts)
        yield FormulaSector(SHIFTED[scheme], arguments, result, linear_in=linear_in)
    if scheme == "mW":
        dalpha = Record.number("shifted.dalpha_had5")
        yield FormulaSector(shifted_dalpha, (CONTEXT, shifts), dalpha, linear_in=shifts.names)
        terms = {dalpha.names[0] if records else DALPHA: 1.0, **changes.get("dalpha_had5", {})}
        yield TableSector.of({PREDICTED_DALPHA: terms})
