"""Sorts the statements of a HEPfit model file into parameters, measurements and predictions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.hepfit.names import MODELS
from ewfit.inputs.hepfit.statements import Statement
from ewfit.inputs.parsing.correlation import MAX_MATRIX_SIZE, matrix_too_large, parse_correlation
from ewfit.inputs.parsing.text import Node

_OBSERVABLE = ("Observable", "AsyGausObservable", "BinnedObservable", "FunctionObservable")
_FOREIGN = (
    "HiggsObservable",
    "CorrelatedHiggsObservables",
    "CustomObservable",
    "Observable2D",
    "ModelParaVsObs",
)
_MATRIX_BLOCKS = (
    "CorrelatedGaussianParameters",
    "CorrelatedGaussianObservables",
    "ObservablesWithCovarianceInverse",
)
KEYWORDS = (
    *("ModelParameter", "ModelFlag", "IncludeFile", "CorrelatedObservables"),
    *(*_OBSERVABLE, *_FOREIGN, *_MATRIX_BLOCKS),
)
# Positions in an observable's line: the quantity, MCMC or noMCMC, its kind, and three numbers.
QUANTITY, USE, KIND, NUMBERS = 2, 6, 7, 8


@dataclass(frozen=True)
class MatrixBlock:
    """A header, its lines, and as many rows of a matrix."""

    header: Statement
    members: list[Statement]
    rows: list[Statement]

    @property
    def is_inverse(self) -> bool:
        return self.header.keyword == "ObservablesWithCovarianceInverse"

    def only(self, kept: list[int]) -> "MatrixBlock":
        """The block with just these lines, rows and columns."""
        rows = [self.rows[i] for i in kept]
        rows = [Statement(tuple(row.words[j] for j in kept), row.location) for row in rows]
        return MatrixBlock(self.header, [self.members[i] for i in kept], rows)

    def correlation(self) -> Floats:
        rows = [
            Node([Node(word, row.location) for word in row.words], row.location)
            for row in self.rows
        ]
        names = [f"{member.name} (line {member.location.line})" for member in self.members]
        return parse_correlation(Node(rows, self.header.location), names)

    def inverted(self) -> tuple[Floats, Floats]:
        """The errors and the correlation, if the matrix is an inverse covariance."""
        columns = range(len(self.rows))
        inverse = np.array([[row.number(j, "entries") for j in columns] for row in self.rows])
        with np.errstate(all="ignore"):
            scale = np.sqrt(np.diag(inverse))
            scaled = inverse / np.outer(scale, scale)
        is_symmetric = np.isfinite(scaled).all() and np.allclose(scaled, scaled.T, atol=1e-6)
        if not is_symmetric or np.linalg.eigvalsh(scaled)[0] < 1e-12:
            raise InputError(
                "the inverse covariance is not symmetric and positive definite; check its entries",
                self.header.location,
            )
        covariance = np.linalg.inv((scaled + scaled.T) / 2)
        errors = np.sqrt(np.diag(covariance))
        correlation = (covariance + covariance.T) / 2 / np.outer(errors, errors)
        np.fill_diagonal(correlation, 1.0)
        return errors / scale, correlation


@dataclass
class ModelFile:
    """What a model file says, still in HEPfit's names."""

    flags: list[Statement] = field(default_factory=list)
    parameters: list[Statement] = field(default_factory=list)
    parameter_blocks: list[MatrixBlock] = field(default_factory=list)
    measurements: list[Statement] = field(default_factory=list)
    measurement_blocks: list[MatrixBlock] = field(default_factory=list)
    predictions: list[Statement] = field(default_factory=list)
    foreign: list[Statement] = field(default_factory=list)


def sort_statements(model: Statement, statements: Iterable[Statement]) -> ModelFile:
    """The statements that follow the `model` line, by what they do to the fit."""
    file = ModelFile()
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
            file.foreign.append(statement)
            if keyword == "Observable2D" and statement.words[2:3] == ("noMCMC",):
                _take(pending, 2, statement)
        elif keyword in _FOREIGN:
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
        elif keyword in MODELS:
            raise InputError(
                f"the model is already {model.keyword} ({model.location}); remove this line",
                statement.location,
            )
        elif _is_matrix_row(statement):
            raise InputError(
                "these numbers belong to no block; check the count of the block above",
                statement.location,
            )
        else:
            raise unknown_name("HEPfit keyword", keyword, KEYWORDS, statement.location)
    return file


def is_fitted(observable: Statement) -> bool:
    """Whether an observable's line enters the likelihood."""
    use = observable.word(USE, "MCMC or noMCMC")
    if use not in ("MCMC", "noMCMC"):
        raise InputError(
            f"word {USE + 1} must be MCMC or noMCMC, not {use!r}; a label has ~ for its blanks",
            observable.location,
        )
    kind, kinds = observable.word(KIND, "kind"), ("weight", "noweight", "file", "writeChain")
    if kind not in kinds:
        raise unknown_name("kind of observable", kind, kinds, observable.location)
    if use == "MCMC" and kind == "file":
        raise InputError(
            "a likelihood from a ROOT histogram is not supported; give a value and errors",
            observable.location,
        )
    if use == "MCMC" and kind != "weight":
        warn(
            f"{observable.location}: {observable.name} is marked MCMC but {kind}, "
            "so it is predicted and not fitted"
        )
    return use == "MCMC" and kind == "weight"


def _is_matrix_row(line: Statement) -> bool:
    return not line.keyword[0].isalpha()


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
    size = header.count(2, "number of lines")
    if size > MAX_MATRIX_SIZE:
        raise matrix_too_large(header.location)
    members = _take(pending, size, header)
    is_prior = header.keyword == "CorrelatedGaussianParameters"
    if is_prior:
        for member in members:
            if member.keyword != "ModelParameter":
                raise _out_of_place(member, header, "a ModelParameter line")
        kept = list(range(size))
    else:
        kept = [i for i, member in enumerate(members) if _is_fitted_member(member, header)]
        file.predictions += [member for i, member in enumerate(members) if i not in kept]
    rows = _take(pending, size, header)
    for row in rows:
        if len(row.words) < size or not _is_matrix_row(row):
            raise _out_of_place(row, header, f"a matrix row of {size} numbers")
    block = MatrixBlock(header, members, rows).only(kept)

    if is_prior:
        file.parameter_blocks.append(block)
    elif block.is_inverse and 0 < len(kept) < size:
        raise InputError(
            "a noMCMC line inside an inverse covariance is not supported; "
            "mark them all alike, and exclude the measurement in the imported config",
            header.location,
        )
    elif len(kept) > 1 or (kept and block.is_inverse):
        file.measurement_blocks.append(block)
    else:
        file.measurements += block.members
