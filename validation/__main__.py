"""Runs the comparisons, and writes their tables into docs/validation.md.

The exit status is 1 if any check fails.
"""

import argparse
import re
import sys
from pathlib import Path

from validation.calibration import calibration
from validation.common import ROOT
from validation.evidences import evidences
from validation.formulas import left_out_rows, projected_errors
from validation.off_peak import off_peak
from validation.predictions import flavio, griffin, hepfit
from validation.published import published
from validation.smeft import smeft

SECTIONS = {
    section.__name__: section
    for section in (
        *(griffin, left_out_rows, hepfit, flavio, smeft),
        *(published, off_peak, projected_errors, evidences, calibration),
    )
}
PAGE = ROOT / "docs" / "validation.md"


def with_section(page: str, name: str, text: str) -> str:
    """The page with `text` between the section's two markers."""
    markers = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end of {name} -->)", re.DOTALL)
    return markers.sub(lambda match: f"{match[1]}\n{text}\n\n{match[2]}", page)


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m validation", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=PAGE, help="write a copy of the page here instead"
    )
    arguments = parser.parse_args(words)
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")

    page, failures = PAGE.read_text(encoding="utf-8"), 0
    for name in arguments.sections or SECTIONS:
        tables = SECTIONS[name]()
        page = with_section(page, name, "\n\n".join(table.to_markdown() for table in tables))
        arguments.output.write_text(page, encoding="utf-8")
        failed = [row for table in tables for row in table.failures]
        checks = sum(len(table.rows) for table in tables)
        print(f"{name}: {checks - len(failed)} of {checks} checks pass", flush=True)
        for row in failed:
            print(f"  fails: {row}")
        failures += len(failed)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
