"""The observables away from the Z pole as a part of every model. Its tables load when needed."""

from collections.abc import Sequence

from ewfit.physics.effects.gaps import LEP2_GAP
from ewfit.physics.off_peak.catalogue import AT_LEP2, OFF_PEAK_QUANTITIES
from ewfit.physics.off_peak.contact_terms import CONTACT_EFFECTS
from ewfit.physics.sector import Part, Sector


def sectors_of(name: str) -> Sequence[Sector]:
    if name not in OFF_PEAK_QUANTITIES:
        return ()
    from ewfit.physics.off_peak.tables import lep2_sectors, low_energy_sectors

    return lep2_sectors() if name in AT_LEP2 else [low_energy_sectors()[name]]


OFF_PEAK = Part(
    lambda _: (),
    sectors_of,
    effects=(*CONTACT_EFFECTS, LEP2_GAP),
    listed=tuple(OFF_PEAK_QUANTITIES.values()),
)
