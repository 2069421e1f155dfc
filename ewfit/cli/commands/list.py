"""List shipped observables, data, models, configs or colliders."""

import argparse

from ewfit.cli.output import DONE, add_output_arguments, show
from ewfit.errors import unknown_name

TOPICS = ("observables", "data", "models", "configs", "colliders")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "topics", nargs="*", metavar="TOPIC", help=f"{', '.join(TOPICS)} (default: all)"
    )
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ewfit.report.tables.shipped import LISTINGS

    topics = [topic.lower() for topic in arguments.topics] or TOPICS
    for topic in topics:
        if topic not in TOPICS:
            raise unknown_name("topic", topic, TOPICS)
    listings = {topic: LISTINGS[topic]() for topic in topics}
    document = {topic: listing.entries for topic, listing in listings.items()}
    show(arguments, document, [listing.table for listing in listings.values()])
    return DONE
