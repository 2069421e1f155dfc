"""What a tuning says of itself. Every fit asks, so this loads none of the linear kernel."""

from ewfit.stats.chains import Tuning
from ewfit.stats.proposal.search import ModeSearch

# A stand-in is strained if it misses predictions that fit the data by so many standard deviations.
LARGEST_STRAIN = 10.0


def is_linear(tuning: Tuning) -> bool:
    """Whether this is the tuning of the linear kernel."""
    return "strain" in tuning


def is_strained(tuning: Tuning) -> bool:
    return is_linear(tuning) and tuning["strain"].item() > LARGEST_STRAIN


def search_faults(tuning: Tuning) -> tuple[str, ...]:
    """Why the search for modes may have missed part of the posterior."""
    search = ModeSearch.from_tuning(tuning)
    strained = (
        "with so many parameters, all the modes are found only if the predictions are nearly "
        f"linear, and these depart from that by over {LARGEST_STRAIN:.0f} standard deviations; "
        "fix or measure the parameters that multiply the others, or narrow their priors"
    )
    return (*(search.faults if search else ()), *[strained] * is_strained(tuning))
