"""When a fit has so many parameters that it needs other methods, and when it has too many."""

from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior

# A default run then takes half a gigabyte on the disk, and its time grows as the square.
MOST_PARAMETERS = 500
# The memory of a Newton step grows as the cube, and the mixture's search takes thousands of them.
MOST_FOR_MIXTURE = 150
# So many linear parameters are many, and so are so many of any kind.
MANY_LINEAR, MANY = 16, 40


def has_many_parameters(posterior: Posterior) -> bool:
    """Too many for anything that needs second derivatives to be quick."""
    d = len(posterior.names)
    return d >= MANY or (d >= MANY_LINEAR and len(posterior.linear) >= MANY_LINEAR)


def refuse_too_many(posterior: Posterior) -> None:
    d, method = len(posterior.names), posterior.problem.method
    if d > MOST_PARAMETERS:
        raise InputError(
            f"{d} parameters are sampled, and the limit is {MOST_PARAMETERS}; fix some at a number"
        )
    if d > MOST_FOR_MIXTURE and method != "auto":
        raise InputError(
            f"method = {method} samples at most {MOST_FOR_MIXTURE} parameters, not {d}; "
            "set method = auto under [sampler]"
        )
