"""Lets a config that was written for one input scheme run in the other."""

import dataclasses
import logging
from collections.abc import Sequence

from ewfit.errors import InputError
from ewfit.inputs.config.layers import by_layer
from ewfit.inputs.config.options import theory_options
from ewfit.inputs.config.parameters import parse_entries
from ewfit.inputs.config.syntax import Layer
from ewfit.inputs.input_priors import FLAT_RANGES
from ewfit.inputs.shipped import CONFIG_FOLDER
from ewfit.physics.standard_model.scheme import inputs_of
from ewfit.stats.priors.flat import Flat

logger = logging.getLogger(__name__)

# By scheme: its own input, and the other scheme's, which it predicts.
EXCHANGED = {"alpha": ("dalpha_had5", "mW"), "mW": ("mW", "dalpha_had5")}
# A flat prior that covers this range, of 20 or more of today's errors, says only "sample it".
UNINFORMATIVE = {"dalpha_had5": (0.026, 0.029), "mW": (80.2, 80.5)}


def in_scheme(layers: Sequence[Layer]) -> list[Layer]:
    """The layers, with the scheme's own input in the place of the one that it predicts.

    Only a setting that holds no knowledge is carried over: a wide flat prior, or the value at which
    a shipped config fixes an input that its data do not feel.
    """
    theory = theory_options(layers)
    own, predicted = EXCHANGED[theory.scheme]
    in_force = by_layer(layers, "parameters")
    depth = next((k for k, entries in enumerate(in_force) if predicted in entries), None)
    # Without a word on the scheme, a listed mW is a mistake, which the model explains.
    if depth is None or not any("scheme" in layer.sections["theory"] for layer in layers):
        return list(layers)
    node = in_force[depth][predicted]
    setting = parse_entries({predicted: node})[0].setting
    low, high = UNINFORMATIVE[predicted]
    if isinstance(setting, Flat) and setting.ranges[0][0] <= low and high <= setting.ranges[0][1]:
        text = str(Flat(*FLAT_RANGES[own]))
    elif isinstance(setting, float) and layers[depth].folder.resolve() == CONFIG_FOLDER:
        text = repr(inputs_of(theory)[own].default)
    else:
        raise InputError(
            f"{predicted} is predicted in the {theory.scheme} scheme, so it cannot be set as a "
            "parameter; to constrain it, give it as a measurement, under [measurements] as "
            f"'{predicted} = VALUE +- ERROR'",
            node.location,
        )
    stated = {key.strip() for entries in in_force for keys in entries for key in keys.split(",")}
    edited = []
    for k, layer in enumerate(layers):
        entries = dict(layer.sections["parameters"])
        entries.pop(predicted, None)
        if k == depth and own not in stated:
            logger.info(f"In the {theory.scheme} scheme, {own} = {text} stands for {predicted}")
            entries[own] = dataclasses.replace(node, content=text)
        sections = layer.sections.copy()
        sections["parameters"] = entries
        edited.append(dataclasses.replace(layer, sections=sections))
    return edited
