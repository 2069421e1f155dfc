"""HEPfit's parameters and flags, as the entries of a config's ``[parameters]``."""

from collections.abc import Iterator, Mapping

from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.hepfit import names
from ewfit.inputs.hepfit.model_file import MatrixBlock, ModelFile
from ewfit.inputs.hepfit.statements import Skipped, Statement
from ewfit.inputs.input_priors import HEPFIT_CUT
from ewfit.inputs.parsing.text import Node
from ewfit.physics.standard_model.constants import ALPHA_0, G_F

CONSTANTS = {"GF": G_F, "ale": ALPHA_0}
CONSTANT_TOLERANCE = 1e-4  # relative
NUMBERS = 2  # the position of a parameter's value


def parameter_entries(
    file: ModelFile, model: Statement, known: Mapping[str, str], skipped: list[Skipped]
) -> dict[str, Node]:
    """The prior or value of each parameter that is `known`. The others are checked and skipped."""
    in_blocks = [member for block in file.parameter_blocks for member in block.members]
    lines: dict[str, Statement] = {}
    for line in (*file.parameters, *in_blocks):
        if line.name in lines:
            raise InputError(
                f"{line.name} is also defined at {lines[line.name].location}; keep one of them",
                line.location,
            )
        lines[line.name] = line
    if missing := [name for name in known if name not in lines and name not in names.THEORY_ERRORS]:
        raise InputError(
            f"{model.keyword} needs a ModelParameter line for {', '.join(missing)}; "
            "add it, or include the file that has it",
            model.location,
        )
    skipped += [unused(line, model) for name, line in lines.items() if name not in known]

    singles = {line.name: line for line in file.parameters}
    entries = {
        ours: Node(prior_text(*singles[name].value_and_errors(NUMBERS)), singles[name].location)
        for name, ours in known.items()
        if name in singles and not (name in names.THEORY_ERRORS and is_zero(singles[name]))
    }
    for block in file.parameter_blocks:
        # Dropping a row and column integrates over a parameter that the likelihood lacks.
        block = block.only([i for i, member in enumerate(block.members) if member.name in known])
        if block.members:
            key = ", ".join(known[member.name] for member in block.members)
            entries[key] = Node(block_prior_text(block), block.header.location)
            skipped += ignored_flat_errors(block, NUMBERS)
    return entries


def is_zero(line: Statement) -> bool:
    return not any(line.value_and_errors(NUMBERS))


def prior_text(value: float, sigma: float, half_width: float) -> str:
    if not (sigma or half_width):
        return repr(value)
    reach = half_width + HEPFIT_CUT * sigma
    low, high = f"{value - reach:.13g}", f"{value + reach:.13g}"
    if not sigma:
        return f"flat({low}, {high})"
    if not half_width:
        return f"gaussian({value}, {sigma}, low={low}, high={high})"
    return f"gaussian_flat({value}, {sigma}, {half_width}, low={low}, high={high})"


def block_prior_text(block: MatrixBlock) -> str:
    values, sigmas = gaussian_numbers(block, NUMBERS)
    if len(values) == 1:
        return f"gaussian({values[0]}, {sigmas[0]})"
    rows = ",\n ".join(map(str, block.correlation().tolist()))
    return f"correlated_gaussian(\n{values},\n{sigmas},\n[{rows}])"


def gaussian_numbers(block: MatrixBlock, position: int) -> tuple[list[float], list[float]]:
    """The values and Gaussian errors of a block's lines."""
    numbers = [member.value_and_errors(position) for member in block.members]
    for member, (_, sigma, _) in zip(block.members, numbers, strict=True):
        if not sigma:
            raise InputError(
                f"{member.name} has no Gaussian error, which a correlated block needs; "
                "give it one, or take it out of the block",
                member.location,
            )
    return [each[0] for each in numbers], [each[1] for each in numbers]


def ignored_flat_errors(block: MatrixBlock, position: int) -> Iterator[Skipped]:
    for member in block.members:
        if member.value_and_errors(position)[2]:
            reason = "flat errors inside a correlated block, which HEPfit ignores too"
            yield Skipped(member.name, member.location, reason)


def unused(line: Statement, model: Statement) -> Skipped:
    """A parameter that ewfit lacks, unless it would change the likelihood."""
    name = line.name
    if name in CONSTANTS:
        value, *errors = line.value_and_errors(NUMBERS)
        if any(errors) or abs(value / CONSTANTS[name] - 1) > CONSTANT_TOLERANCE:
            raise InputError(
                f"ewfit holds {name} fixed at {CONSTANTS[name]:.10g}; "
                "give that value, with no errors",
                line.location,
            )
        return Skipped(name, line.location, "constants that agree with ewfit's")
    if name in names.MISSING_THEORY_ERRORS and not is_zero(line):
        raise InputError(
            f"ewfit has no theory error on the W's partial widths; fix {name} at 0", line.location
        )
    if any(name in other.parameters for other in names.MODELS.values()):
        warn(f"{line.location}: {model.keyword} has no parameter {name}, so it is not fitted")
        return Skipped(name, line.location, "parameters of another model")
    if meant := [known for known in names.THEORY_ERRORS if known.lower() == name.lower()]:
        warn(f"{line.location}: {name} is ignored, as HEPfit ignores it; did you mean {meant[0]}?")
    return Skipped(name, line.location, "parameters that ewfit's formulas do not take")


def skipped_flag(line: Statement) -> Skipped:
    """A flag that leaves the likelihood as it is. Any other is refused."""
    name, value = line.name, line.word(2, "value")
    if name == "MWinput":
        if value.lower() not in ("false", "0"):
            raise InputError(
                "MWinput makes mW an input in place of dAle5Mz, which the import does not "
                "translate; set it to false and give Mw as an Observable, or write a config with "
                "'scheme = mW' under [theory]",
                line.location,
            )
    elif not (name in names.HARMLESS_FLAGS or name.endswith(names.FLAVOUR_FLAG_SUFFIX)):
        nearest = unknown_name("flag", name, ["MWinput", *names.HARMLESS_FLAGS]).message
        raise InputError(
            f"{nearest} (remove the line if it does not touch electroweak observables)",
            line.location,
        )
    return Skipped(name, line.location, "flags for approximations or for flavour physics")
