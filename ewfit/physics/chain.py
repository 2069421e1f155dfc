"""Puts sectors in order, drops what is not needed, and says in what the rest is linear."""

from collections.abc import Collection, Iterable, Sequence

from ewfit.physics.sector import Outside, Sector, TableSector


def pruned(
    sectors: Iterable[Sector], parameters: Collection[str], wanted: Iterable[str]
) -> list[Sector]:
    """What gives the `wanted` values or rules points out, each sector after those that it needs.

    Tables keep only the rows that are used. Sectors that do not fit together are a ValueError.
    """
    sectors = list(dict.fromkeys(sectors))
    giver: dict[str, Sector] = {}
    for sector in sectors:
        for name in sector.gives:
            if name in giver or name in parameters:
                raise ValueError(f"{name} has two sources")
            giver[name] = sector
    always = [each for each in sectors if each.outside is not Outside.NO_VALUE]
    roots = [*(name for each in always for name in each.gives), *wanted]

    used: dict[Sector, set[str]] = {}
    kept: dict[Sector, Sector] = {}
    names = set(roots)
    while names:
        if lacking := [name for name in names if name not in giver and name not in parameters]:
            raise ValueError(f"{lacking[0]} is no parameter, and no sector gives it")
        grown = set()
        for name in names & giver.keys():
            if name not in used.setdefault(giver[name], set()):
                used[giver[name]].add(name)
                grown.add(giver[name])
        for each in grown:
            kept[each] = each.giving(used[each]) if isinstance(each, TableSector) else each
        names = {name for each in grown for name in kept[each].needs}

    order: dict[Sector, None] = {}

    def place(sector: Sector | None, waiting: tuple[Sector, ...]) -> None:
        if sector is None or sector in order:
            return
        if sector in waiting:
            raise ValueError(f"the sector of {sector.gives[0]} needs what it gives")
        for earlier in dict.fromkeys(map(giver.get, kept[sector].needs)):
            place(earlier, (*waiting, sector))
        order[sector] = None

    for name in roots:
        place(giver.get(name), ())
    return [kept[sector] for sector in order]


def multiplied_out(chain: Sequence[Sector]) -> list[Sector]:
    """An ordered chain in which no table needs another, unless that one has a domain."""
    tables: list[TableSector] = []
    sectors = []
    for sector in chain:
        if isinstance(sector, TableSector):
            for earlier in tables:
                if (
                    shared := set(earlier.gives)
                    .intersection(sector.needs)
                    .difference(sector.domain)
                ):
                    sector = sector.after(earlier.giving(shared))
            if not sector.domain:
                tables.append(sector)
        sectors.append(sector)
    return sectors


def linear_parameters(chain: Sequence[Sector], parameters: Sequence[str]) -> tuple[str, ...]:
    """Those parameters in which all that an ordered chain gives is jointly linear, given the rest.

    It is not enough that each sector is linear in something: one that is linear in x for a given y
    multiplies the two. So every value that a parameter moves must be among the `linear_in` of every
    sector that needs it. As each `linear_in` is joint, so is the set of parameters that pass.
    """
    movers = {name: {name} for name in parameters}
    failed: set[str] = set()
    for sector in chain:
        moved = {name: movers.get(name, set()) for name in sector.needs}
        if isinstance(sector, TableSector):
            for name, row in zip(sector.gives, sector.matrix, strict=True):
                movers[name] = set().union(*(moved[sector.needs[k]] for k in row.nonzero()[0]))
        elif sector.outside is not Outside.NO_PRIOR:
            failed.update(*(moved[name] for name in moved.keys() - set(sector.linear_in)))
            responding = set(sector.gives).difference(sector.steady)
            movers |= dict.fromkeys(responding, set().union(*moved.values()))
    return tuple(name for name in parameters if name not in failed)
