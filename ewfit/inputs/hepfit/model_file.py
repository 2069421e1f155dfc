"""Sorts the statements of a HEPfit model file into parameters, measurements and predictions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name
from ewfit.inputs.correlation import MAX_MATRIX_SIZE, matrix_too_large, parse_correlation
from ewfit.inputs.hepfit.statements import Statement
from ewfit.inputs.text import Node

_OBSERVABLE = ("Observable", "AsyGausObservable", "BinnedObservable", "FunctionObservable")
_FOREIGN = ("HiggsObservable", "CustomObservable", "Observable2D", "ModelParaVsObs")
_MATRIX_BLOCKS = (
    "CorrelatedGaussianParameters",
    "CorrelatedGaussianObservables",
    "ObservablesWithCovarianceInverse",
)
_LISTS = ("CorrelatedObservables", "CorrelatedHiggsObservables")
_KEYWORDS = ("ModelParameter", "ModelFlag", "IncludeFile", *_OBSERVABLE, *_FOREIGN)
# The position of MCMC or noMCMC in an observable's line. Its kind and three numbers follow.
USE = 6


@dataclass(frozen=True)
class Block:
    """Lines with a matrix between them. `errors` replace theirs if the matrix implies them."""

    name: str
    members: list[Statement]
    correlation: Floats
    errors: Floats | None = None


@dataclass
class ModelFile:
    """What a model file says, still in HEPfit's names."""

    model: Statement
    flags: list[Statement] = field(default_factory=list)
    parameters: list[Statement] = field(default_factory=list)
    parameter_blocks: list[Block] = field(default_factory=list)
    measurements: list[Statement] = field(default_factory=list)
    measurement_blocks: list[Block] = field(default_factory=list)
    predictions: list[Statement] = field(default_factory=list)
    histograms: list[Statement] = field(default_factory=list)


def sort_statements(model: Statement, statements: Iterable[Statement]) -> ModelFile:
    """The statements that follow the `model` line, by what they do to the fit."""
    file = ModelFile(model)
    pending = [each for each in statements if each.keyword != model.keyword][::-1]
    while pending:
        statement = pending.pop()
        keyword = statement.keyword
        if keyword == "ModelFlag":
            file.flags.append(statement)
        elif keyword == "ModelParameter":
            file.parameters.append(statement)
        elif keyword in _OBSERVABLE:
            (file.measurements if is_fitted(statement) else file.predictions).append(statement)
        elif keyword in _MATRIX_BLOCKS:
            _read_block(statement, pending, file)
        elif keyword in _FOREIGN and "MCMC" not in statement.words:
            file.histograms.append(statement)
            if keyword == "Observable2D" and statement.words[2:3] == ("noMCMC",):
                _take(pending, 2, statement)
        elif keyword in _FOREIGN or keyword == "CorrelatedHiggsObservables":
            raise InputError(
                f"{keyword} would enter the likelihood, and is not supported; "
                "remove it, or mark it noMCMC",
                statement.location,
            )
        elif keyword == "CorrelatedObservables":
            for member in _take(pending, statement.count(2, "number of lines"), statement):
                if _is_fitted_member(member, statement):
                    raise InputError(f"the lines of {keyword} must be noMCMC", member.location)
                file.predictions.append(member)
        else:
            known = [*_KEYWORDS, *_MATRIX_BLOCKS, *_LISTS]
            raise unknown_name("HEPfit keyword", keyword, known, statement.location)
    return file


def is_fitted(observable: Statement) -> bool:
    """Whether an observable's line enters the likelihood."""
    use = observable.word(USE, "MCMC or noMCMC")
    if use not in ("MCMC", "noMCMC"):
        raise InputError(
            f"word {USE + 1} must be MCMC or noMCMC, not {use!r}; a label has ~ for its blanks",
            observable.location,
        )
    kind, kinds = observable.word(USE + 1, "kind"), ("weight", "noweight", "file", "writeChain")
    if kind not in kinds:
        raise unknown_name("kind of observable", kind, kinds, observable.location)
    if use == "MCMC" and kind == "file":
        raise InputError(
            "a likelihood from a ROOT histogram is not supported; give a value and errors",
            observable.location,
        )
    return use == "MCMC" and kind == "weight"


def _is_fitted_member(member: Statement, header: Statement) -> bool:
    if member.keyword not in _OBSERVABLE:
        raise _out_of_place(member, header, "an Observable line")
    return is_fitted(member)


def _take(pending: list[Statement], count: int, header: Statement) -> list[Statement]:
    if count > len(pending):
        raise InputError(
            f"the file ends inside this {header.keyword}; check its count", header.location
        )
    return [pending.pop() for _ in range(count)]


def _out_of_place(line: Statement, header: Statement, expected: str) -> InputError:
    return InputError(
        f"expected {expected} of the block at {header.location}; check the block's count",
        line.location,
    )


def _read_block(header: Statement, pending: list[Statement], file: ModelFile) -> None:
    name, size = header.word(1, "name"), header.count(2, "number of lines")
    if size > MAX_MATRIX_SIZE:
        raise matrix_too_large(header.location)
    members = _take(pending, size, header)
    if header.keyword == "CorrelatedGaussianParameters":
        for member in members:
            if member.keyword != "ModelParameter":
                raise _out_of_place(member, header, "a ModelParameter line")
        kept = list(range(size))
    else:
        kept = [i for i, member in enumerate(members) if _is_fitted_member(member, header)]
        file.predictions += [member for i, member in enumerate(members) if i not in kept]
    rows = _take(pending, size, header)
    for row in rows:
        if len(row.words) < size or row.keyword[0].isalpha():
            raise _out_of_place(row, header, f"a matrix row of {size} numbers")
    fitted = [members[i] for i in kept]
    names = [f"{member.word(1, 'name')} (row {i + 1})" for i, member in enumerate(members)]

    if header.keyword == "ObservablesWithCovarianceInverse":
        if kept:
            file.measurement_blocks.append(_inverted(header, fitted, rows))
    elif header.keyword == "CorrelatedGaussianObservables" and len(kept) < 2:
        file.measurements += fitted
    elif kept:
        cells = [[Node(rows[i].words[j], rows[i].location) for j in kept] for i in kept]
        matrix = Node([Node(row, header.location) for row in cells], header.location)
        block = Block(name, fitted, parse_correlation(matrix, [names[i] for i in kept]))
        is_prior = header.keyword == "CorrelatedGaussianParameters"
        (file.parameter_blocks if is_prior else file.measurement_blocks).append(block)


def _inverted(header: Statement, members: list[Statement], rows: list[Statement]) -> Block:
    if len(members) != len(rows):
        raise InputError(
            "a noMCMC line inside an inverse covariance is not supported; "
            "mark them all alike, and leave the measurement out in the imported config",
            header.location,
        )
    inverse = np.array([[row.number(j, "entries") for j in range(len(rows))] for row in rows])
    with np.errstate(all="ignore"):
        scale = np.sqrt(np.diag(inverse))
        scaled = inverse / np.outer(scale, scale)
    is_symmetric = np.isfinite(scaled).all() and np.allclose(scaled, scaled.T, atol=1e-6)
    if not is_symmetric or np.linalg.eigvalsh(scaled)[0] < 1e-12:
        raise InputError(
            "the inverse covariance is not symmetric and positive definite; check its entries",
            header.location,
        )
    covariance = np.linalg.inv((scaled + scaled.T) / 2)
    errors = np.sqrt(np.diag(covariance))
    return Block(header.words[1], members, covariance / np.outer(errors, errors), errors / scale)
