"""Runs a plug-in's file, and checks that it fulfils the contract of a scenario."""

import ast
import dataclasses
import difflib
import functools
import hashlib
import inspect
import keyword
import linecache
import sys
import sysconfig
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from ewfit.errors import InputError, Location, unknown_name
from ewfit.files.privacy import shown_path
from ewfit.inputs.plugins.files import PluginFile, code_digest
from ewfit.inputs.plugins.fitted import remember
from ewfit.physics.catalogue import find_quantity
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.off_peak.catalogue import OFF_PEAK_QUANTITIES
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import MODULE_VARIABLES, Observable, Scenario, plain_tex
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.prediction.plugin_errors import blame
from ewfit.prediction.plugin_trial import refuse_plain_mistakes

EXAMPLES = {
    "parameters": 'parameters = [Parameter("x", default=0.0)]',
    "shifts": "def shifts(p, sm): return Shifts(T=p.x)",
    "allowed": "def allowed(p, sm): return p.x < sm.mH",
    "observables": "observables = [my_function]",
    "linear": 'linear = ["x"]',
    "covers": 'covers = ["S and T"]',
    "includes": 'includes = {"x": ["x_1", "x_2"]}',
    "together": 'together = ["x", "y"]',
    "unlisted": 'unlisted = {"x": math.inf}',
    "cannot_predict": 'cannot_predict = {"mu_*": "the reason"}',
    "direct_shifts": "def direct_shifts(p, sm): return DirectShifts(mW=0.01 * p.x)",
    "contact_terms": "def contact_terms(p, sm, q2): return ContactTerms(LL_mu=1 / (q2 - p.M**2))",
    "formula_gaps": 'formula_gaps = [Gap("M", 100, 300, "the reason")]',
}
#: The scenarios of plug-ins, by a hash of their code and of the values that it uses.
_loaded: dict[bytes, Scenario] = {}


@functools.cache
def load_plugin(name: str, source: PluginFile) -> Scenario:
    """Run a plug-in. Only its own ``__file__`` is absolute, so no message names its folders."""
    file, text = shown_path(source.path), source.text
    module = ModuleType(f"ewfit_plugin_{source.path.stem}")
    module.__file__ = str(source.path)
    sys.modules[module.__name__] = module
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    imported_before = set(sys.modules)
    try:
        tree = ast.parse(text, file)
        exec(compile(tree, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise blame(error, file) from error
    if not source.is_for_result:
        modules = modules_beside(source.path, module, sys.modules.keys() - imported_before)
        remember(code_digest(text), source.path, modules)
    contract = Contract(file, tree, vars(module), text)
    contract.enforce()
    scenario = Scenario.from_module(module, name, file)
    scenario = dataclasses.replace(
        scenario,
        parameters=[
            dataclasses.replace(each, tex=each.tex or plain_tex(each.name))
            for each in scenario.parameters
        ],
        observables=[as_observable(each) for each in scenario.observables],
        contact_terms=contract.variables.get("contact_terms"),
        direct_shifts=contract.variables.get("direct_shifts"),
    )
    scenario = earlier_if_equal(scenario, module)
    refuse_plain_mistakes(scenario, file)
    return scenario


def modules_beside(path: Path, plugin: ModuleType, new: Collection[str]) -> set[Path]:
    """The user's modules, in the plug-in's folder or below, that it has loaded or refers to."""
    values = vars(plugin).values()
    names = {each.__name__ for each in values if isinstance(each, ModuleType)}
    names |= {each.__module__ for each in values if isinstance(each, FunctionType | type)}
    modules = (sys.modules.get(name) for name in {*names, *new} if not name.startswith("ewfit"))
    files = {Path(file).absolute() for each in modules if (file := getattr(each, "__file__", None))}
    own = {each for each in files if not {"site-packages", "dist-packages"} & {*each.parts}}
    library = sysconfig.get_path("stdlib")
    return {e for e in own if e.is_relative_to(path.parent) and not e.is_relative_to(library)}


def earlier_if_equal(scenario: Scenario, module: ModuleType) -> Scenario:
    """Spare the compiler a plug-in whose code, and the tables that it read, are as they were."""
    import cloudpickle

    cloudpickle.register_pickle_by_value(module)
    try:
        return _loaded.setdefault(hashlib.sha256(cloudpickle.dumps(scenario)).digest(), scenario)
    except Exception:  # what cannot be pickled cannot be compared
        return scenario
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def as_observable(entry: Any) -> Observable:
    return entry if isinstance(entry, Observable) else Observable(entry)


class Contract:
    """The checks of a plug-in's variables."""

    def __init__(
        self, file: str, tree: ast.Module, variables: Mapping[str, Any], text: str
    ) -> None:
        self.file = file
        self.variables = dict(variables)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self.read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        self.lines = {node.id: node.lineno for node in names if isinstance(node.ctx, ast.Store)}
        self.lines |= {
            node.name: node.lineno for node in tree.body if isinstance(node, ast.FunctionDef)
        }
        # A plug-in may use these names for its own ends.
        for name, kind in (("contact_terms", "ContactTerms"), ("direct_shifts", "DirectShifts")):
            if name in self.read and kind not in text:
                self.variables.pop(name, None)

    def location(self, variable: str) -> Location:
        return Location(self.file, self.lines.get(variable))

    def require(self, condition: object, variable: str, what: str) -> None:
        if not condition:
            message = f"{variable} must be {what}, as in: {EXAMPLES[variable]}"
            raise InputError(message, self.location(variable))

    def enforce(self) -> None:
        self.refuse_misspellings()
        self.require("parameters" in self.variables, "parameters", "defined")
        self.require(self.variables.keys() & {"shifts", "direct_shifts"}, "shifts", "defined")
        for variable in ("shifts", "direct_shifts", "allowed"):
            if variable in self.variables:
                function = self.variables[variable]
                self.require(takes(function, 2), variable, "a function of (p, sm)")
        if "contact_terms" in self.variables:
            function = self.variables["contact_terms"]
            self.require(takes(function, 3), "contact_terms", "a function of (p, sm, q2)")
        parameters = self.check_parameters()
        self.check_gaps(parameters)
        observables = self.check_observables()
        self.check_names(
            [(name, "parameters") for name in parameters]
            + [(name, "observables") for name in observables]
        )
        self.check_declarations(parameters)

    def refuse_misspellings(self) -> None:
        """An unused ``allow`` would otherwise be ignored in silence."""
        absent = [name for name in MODULE_VARIABLES if name not in self.variables]
        for name in self.lines.keys() & self.variables.keys() - self.read - {*MODULE_VARIABLES}:
            if meant := difflib.get_close_matches(name.lower(), absent, cutoff=0.8):
                message = f"{name} is never used; ewfit looks for the name {meant[0]!r}"
                raise InputError(message, self.location(name))

    def check_parameters(self) -> list[str]:
        parameters = self.variables["parameters"]
        self.require(is_list_of(parameters, Parameter), "parameters", "a list of Parameter")
        self.require(parameters, "parameters", "a list of at least one Parameter")
        for each in parameters:
            numbers = (each.default, each.low, each.high)
            texts = (each.name, each.tex, each.unit, each.description)
            if not (is_list_of(numbers, int | float) and is_list_of(texts, str)):
                message = (
                    f"parameter {each.name!r} needs text for its name, tex, unit and description, "
                    "and numbers, given by keyword, for default, low and high"
                )
                raise InputError(message, self.location("parameters"))
            if not each.low <= each.default <= each.high:
                message = (
                    f"the default of {each.name}, {each.default:g}, is outside its range, "
                    f"{each.low:g} to {each.high:g}; set default= to a value within it"
                )
                raise InputError(message, self.location("parameters"))
        return [each.name for each in parameters]

    def check_gaps(self, parameters: Collection[str]) -> None:
        gaps = self.variables.get("formula_gaps", [])
        self.require(is_list_of(gaps, Gap), "formula_gaps", "a list of Gap")
        for gap in gaps:
            is_range = is_list_of([gap.low, gap.high], int | float) and gap.low < gap.high
            self.require(
                is_range, "formula_gaps", "a list of ranges, each with its lower end first"
            )
            if gap.parameter not in parameters:
                location = self.location("formula_gaps")
                raise unknown_name("parameter", str(gap.parameter), parameters, location)

    def check_observables(self) -> list[str]:
        entries = self.variables.get("observables", [])
        self.require(isinstance(entries, list | tuple), "observables", "a list of functions")
        functions = [as_observable(entry).function for entry in entries]
        for function in functions:
            self.require(
                hasattr(function, "__name__") and (takes(function, 2) or takes(function, 3)),
                "observables",
                "a list of functions of (p, sm) or (p, sm, predicted)",
            )
        return [function.__name__ for function in functions]

    def check_names(self, names: list[tuple[str, str]]) -> None:
        seen = set()
        for name, variable in names:
            fault = None
            if not (name.isascii() and name.isidentifier()) or name.startswith("_"):
                fault = "must be an ASCII letter followed by letters, digits and underscores"
            elif keyword.iskeyword(name):
                fault = "is a Python keyword"
            elif name in THEORY_PARAMETERS or name in ("chain", "draw") or is_reserved(name):
                fault = "is one of ewfit's own"
            elif name in seen:
                fault = "is used twice"
            if fault:
                message = f"the name {name!r} {fault}; choose another"
                raise InputError(message, self.location(variable))
            seen.add(name)

    def check_declarations(self, parameters: Collection[str]) -> None:
        """The optional lists and mappings, and the parameters that they name."""
        values = {"includes": list | tuple, "unlisted": int | float, "cannot_predict": str}
        for variable in ("linear", "covers", "together", *values):
            if variable not in self.variables:
                continue
            declared = self.variables[variable]
            if variable in values:
                is_dict = isinstance(declared, dict)
                valid = is_dict and is_list_of([*declared.values()], values[variable])
                self.require(valid, variable, "a dict")
            else:
                self.require(is_list_of(declared, str), variable, "a list of names")
            named = [] if variable in ("covers", "cannot_predict") else [*declared]
            if variable == "includes":
                named += [part for parts in declared.values() for part in parts]
            for name in named:
                if name not in parameters:
                    raise unknown_name("parameter", str(name), parameters, self.location(variable))


def is_reserved(name: str) -> bool:
    """A plug-in's own weak charge, or the like, takes the place of ours."""
    return bool(find_quantity(name)) and name not in OFF_PEAK_QUANTITIES


def is_list_of(value: Any, kind: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)


def takes(function: Callable[..., Any], count: int) -> bool:
    """Whether this is a function that can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True
