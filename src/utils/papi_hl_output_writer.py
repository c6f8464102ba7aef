#!/usr/bin/env python3
"""Takes the options of PAPI's script of this name, and has papi_report do the work."""

import argparse
import subprocess
import sys
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Writes the region reports of a job to papi_sum.json or papi.json, as PAPI's "
        "script does, and prints them. papi_report shows more."
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--source_dir", "--source", dest="source", metavar="DIRECTORY",
                        help="the directory of rank files (default: papi_hl_output)")
    source.add_argument("--source_file", dest="source", metavar="FILE", help="one rank file")
    parser.add_argument("--format", type=str.lower, choices=["json"], default="json")
    parser.add_argument("--type", type=str.lower, choices=["summary", "detail"], default="summary")
    parser.add_argument("--notation", type=str.lower, choices=["derived", "raw"], default="derived")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    report = Path(__file__).resolve().with_name("papi_report")
    target = Path("papi_sum.json" if arguments.type == "summary" else "papi.json")
    options = ["--papi", arguments.type] + (["--raw"] if arguments.notation == "raw" else [])
    try:
        if arguments.version:
            version = subprocess.run([report, "--version"], stdout=subprocess.PIPE, text=True,
                                     check=False)
            print(version.stdout.replace(report.name, Path(__file__).name), end="")
            return version.returncode
        result = subprocess.run([report, *options, "--", arguments.source or "papi_hl_output"],
                                stdout=subprocess.PIPE, check=False)
        if result.stdout:
            target.write_bytes(result.stdout)
            sys.stdout.buffer.write(result.stdout)
    except OSError as error:
        print(f"{Path(__file__).name}: {error}", file=sys.stderr)
        return 1
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
