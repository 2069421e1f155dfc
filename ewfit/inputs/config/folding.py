"""Folds a config's layers into one, and checks it into a `Problem`."""

from collections.abc import Sequence
from pathlib import Path

from ewfit.errors import InputError, Location, collected_warnings, warn
from ewfit.files.privacy import without_folders
from ewfit.inputs.config.data import chosen_data
from ewfit.inputs.config.layers import depth_of, exclusions, listed, merged
from ewfit.inputs.config.options import (
    DataOptions,
    FitOptions,
    OutputOptions,
    SamplerOptions,
    has_extraction,
    scenario_options,
    section_options,
    theory_errors,
    theory_options,
)
from ewfit.inputs.config.parameters import (
    parameter_entries,
    priors_and_values,
)
from ewfit.inputs.config.projection import (
    config_projection,
    giving_way,
    named_collider,
    under_collider,
)
from ewfit.inputs.config.repeating_priors import refuse_repeating_priors, warn_of_independent_priors
from ewfit.inputs.config.scheme import in_scheme
from ewfit.inputs.config.semicolons import refuse_items_in_comments
from ewfit.inputs.config.syntax import Layer
from ewfit.inputs.config.unstated import refuse_unstated, warn_of_exact_inputs
from ewfit.inputs.config.written import merged_text, recorded_path
from ewfit.inputs.datafiles.rows import split_name
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.plugins.sources import STANDARD_MODEL, ModelSource, model_source
from ewfit.inputs.problem import Problem
from ewfit.inputs.projections.collider_theory import (
    off_peak_widths,
    prediction_widths,
    with_extraction,
)
from ewfit.inputs.projections.colliders import TODAY
from ewfit.inputs.shipped import CONFIG_FOLDER, user_path
from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import INPUTS, THEORY_PARAMETERS
from ewfit.stats.chains import STATISTICS, Lengths
from ewfit.stats.priors.gaussian import Gaussian
from ewfit.stats.priors.joint import names_of

MAX_STEPS = 10**12
MAX_OUTPUT_BYTES = 50 * 10**9


def model_from(
    layers: Sequence[Layer], errors: str = "present"
) -> tuple[tuple[ModelSource, ...], Model]:
    """The model, and where its scenarios come from. For a plug-in, this runs its code."""
    folder = layers[depth_of(layers, "fit", "model")].folder
    items = listed(layers, "fit", "model")
    named = (model_source(item.text(), folder, item.location) for item in items)
    sources = tuple(source for source in named if source.name != STANDARD_MODEL)
    scenarios = [source.load() for source in sources]
    options = scenario_options(layers, scenarios)
    variants = [each.with_options(options.get(each.name, {})) for each in scenarios]
    entries = parameter_entries(layers, variants)
    by_name = {name: entry for entry in entries for name in names_of(entry.key)}
    return sources, Model(
        scenarios,
        {name: e.setting if isinstance(e.setting, float) else None for name, e in by_name.items()},
        {name: entry.location for name, entry in by_name.items()}
        | ({"model": items[0].location} if items else {}),
        theory_options(layers, errors),
        options,
    )


def model_location(layers: Sequence[Layer]) -> Location | None:
    """The user's own line that names the model, or else their last one on its parameters."""
    own = [layer for layer in layers if layer.folder.resolve() != CONFIG_FOLDER]
    nodes = [*merged(own, "parameters").values(), *listed(own, "fit", "model")]
    return nodes[-1].location if nodes else None


def check_size(problem: Problem, entries: dict[str, Node], location: Location) -> None:
    lengths = problem.lengths
    stored = {*problem.sampled, *problem.observables, *(each.quantity for each in problem.data)}
    size = 8 * (len(stored) + len(STATISTICS)) * lengths.chains * lengths.draws
    if size > MAX_OUTPUT_BYTES:
        raise InputError(
            f"the result would be past the limit of {MAX_OUTPUT_BYTES // 10**9} GB; "
            "ask for fewer draws, and use thin for a longer run",
            entries["draws"].location if "draws" in entries else location,
        )
    if lengths.chains * (lengths.burn_in + lengths.draws * lengths.thin) > MAX_STEPS:
        key = "burn_in" if lengths.burn_in > lengths.draws * lengths.thin else "thin"
        raise InputError(
            f"the run would be past the limit of {MAX_STEPS:.0e} steps; lower {key}",
            entries[key].location if key in entries else location,
        )


def problem_from(layers: Sequence[Layer], name: str, location: Location) -> Problem:
    """The checked problem, which keeps what was warned of for its result to show."""
    with collected_warnings() as found:
        problem = _problem_from(layers, name, location)
    warnings = dict.fromkeys([*(text for layer in layers for text in layer.warnings), *found])
    for text in warnings:
        warn(text)
    return problem.replace(warnings=tuple(map(without_folders, warnings)))


def _problem_from(layers: Sequence[Layer], name: str, location: Location) -> Problem:
    layers = in_scheme(layers)
    fit = section_options(FitOptions, layers, "fit")
    sampler = section_options(SamplerOptions, layers, "sampler")
    output = section_options(OutputOptions, layers, "output")
    data_options = section_options(DataOptions, layers, "data")

    collider = named_collider(layers)
    # A collider sets aside the theory errors of the files that its config includes.
    above = layers[depth_of(layers, "projection", "collider") :] if collider else layers
    errors = theory_errors(above, collider.theory if collider else "present")
    if collider:
        layers = giving_way(layers, collider)
        collider = with_extraction(collider, errors) if has_extraction(layers) else collider
    sources, model = model_from(layers, errors)
    chosen = chosen_data(layers, collider, model)
    refuse_items_in_comments(layers, model, chosen.known)

    layers = under_collider(layers, chosen.today) if collider else layers
    entries = parameter_entries(layers, model.scenarios)
    stated = {each: entry.location for entry in entries for each in names_of(entry.key)}
    widths = prediction_widths(collider or TODAY, errors)
    priors, fixed = priors_and_values(entries, model, widths, chosen.data, bool(collider))
    # A point that the config states, or the Standard Model's own, can be a null hypothesis.
    is_hypothesis = len(chosen.data) and (entries or not model.scenarios)
    if not is_hypothesis and (
        not priors or (not entries and THEORY_PARAMETERS.keys() >= priors.keys())
    ):
        raise InputError(
            "there is nothing to fit; give a parameter a prior under [parameters], such as "
            "mt = flat(150, 200), or start from 'include = sm.cfg' under [fit]",
            location,
        )
    measured = chosen.data.dropping(collider.data.names) if collider else chosen.data
    refuse_repeating_priors(priors, measured, stated)
    warn_of_independent_priors(priors, measured, stated)
    observables = listed(layers, "output", "observables")
    for item in observables:
        model.quantity(item.text(), item.location)
    # Whoever excludes a measurement wants to see what the fit predicts for it.
    stored = [item.text() for item in observables]
    stored += [each.quantity for each in chosen.left_out if model.predicts(each.quantity)]
    predicted = {*stored, *(each.quantity for each in chosen.data)} - model.own_observables.keys()
    for error, width in off_peak_widths(collider or TODAY, errors, predicted).items():
        priors |= {} if error in stated else {error: Gaussian(0.0, width)}

    own = layers[-2].folder
    folder = Path() if own.resolve() == CONFIG_FOLDER else own
    problem = Problem(
        name=name,
        title=fit.title,
        models=sources,
        priors=priors,
        fixed=fixed,
        data=chosen.data,
        theory=model.theory,
        options=model.options,
        assume_universality=data_options.assume_universality,
        excluded=tuple(key for key in exclusions(layers) if split_name(key)[0] == key),
        observables=tuple(dict.fromkeys(stored)),
        method=sampler.method,
        lengths=Lengths(sampler.chains, sampler.draws, sampler.burn_in, sampler.thin),
        seed=sampler.seed,
        output=user_path(output.file.text() if output.file else f"results/{name}.h5", Path()),
        config_text=merged_text(layers, lambda path: recorded_path(path, folder), chosen),
        locations=chosen.locations | {"model": model_location(layers) or location},
    )
    check_size(problem, merged(layers, "sampler"), location)
    refuse_unstated(problem, model, stated)
    excluded = {each.observable for each in chosen.left_out}
    # Where mW is the input, it is today's dalpha_had5 that determines it.
    settled = {*stated, *excluded, *["dalpha_had5"] * ("mW" in stated)}
    unlisted = [each for each in INPUTS if each not in settled]
    warn_of_exact_inputs(problem, stated)
    return config_projection(problem, layers, unlisted)
