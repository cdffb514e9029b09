"""The `.json` and `.info` files in which IOHprofiler and COCO list their runs."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from success_rates.tables.text import Origin, read_text, suffix

BY = ("algorithm", "function", "dimension")


@dataclass
class Listing:
    """What an index says of one `.dat` file, and of each of its runs."""

    index: Path
    facts: dict[str, str]
    maximize: bool | None = None
    instances: list[str] = field(default_factory=list)
    evaluations: list[float] = field(default_factory=list)
    bests: list[tuple[float, float]] = field(default_factory=list)  # when, and unrounded
    finals: list[float] = field(default_factory=list)  # the best at the end, to two digits


Listings = dict[Path, Listing]


def is_index(path: Path) -> bool:
    name = path.name.lower()
    return bool(
        re.fullmatch(r"iohprofiler_.*\.json|(iohprofiler|bbobexp).*\.info|.*_f\d+.*\.info", name)
    )


def with_listed_files(origins: list[Origin]) -> tuple[list[Origin], Listings]:
    """Each index replaced by the `.dat` files that it lists, and what indexes say of those."""
    given = {origin.places["file"]: origin for origin in origins if origin.path}
    # The index of a .dat that is given alone lies above its data_ folder.
    above = {file.parent.parent for file in given if file.parent.name.startswith("data_")}
    listings: Listings = {}
    candidates = {*given, *(file for folder in above for file in folder.iterdir())}
    for index in sorted(filter(is_index, candidates)):
        text = read_text(Origin(str(index), index)).decode()
        try:
            (_parse_json if suffix(index) == ".json" else _parse_info)(index, text, listings)
        except (ValueError, LookupError, TypeError) as error:
            problem = f"is damaged, or not an index of IOHprofiler or COCO ({error!r})"
            raise ValueError(f"{index} {problem}") from error
    origins = [origin for origin in origins if not (origin.path and is_index(origin.path))]
    for file, listing in sorted(listings.items()):
        if listing.index in given and not given.keys() & {file, Path(f"{file}.gz")}:
            if not file.is_file():
                raise ValueError(f"{listing.index} lists runs in {file}, which does not exist")
            places = given[listing.index].places | {"file": file, "folder": file.parent}
            origins.append(replace(given[listing.index], name=str(file), path=file, places=places))
    return origins, listings


def _parse_json(index: Path, text: str, listings: Listings) -> None:
    # C++ writes inf and nan, which Python's JSON spells otherwise.
    spelled = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN", "-nan": "NaN"}
    text = re.sub(r'(?m)(?<="info": ").*(?="\},\s*$)', "", text)  # `ioh` does not escape it
    about = json.loads(re.sub(r"(?<=[ \[])-?(inf|nan)(?=[,\]}])", lambda m: spelled[m[0]], text))
    settings = {
        k: str(v) for pair in about.get("experiment_attributes", ()) for k, v in pair.items()
    }
    for scenario in about["scenarios"]:
        values = about["algorithm"]["name"], about["function_name"], scenario["dimension"]
        facts = dict(zip(BY, map(str, values), strict=True))
        facts = settings | facts | {"function_id": str(about["function_id"])}
        listing = _listing(listings, index, scenario["path"], facts)
        # The CEC2013 suite is maximized, but its raw_y is the distance to the optimum.
        listing.maximize = about["maximization"] and not facts["function"].startswith("CEC2013")
        for run in scenario["runs"]:
            listing.instances.append(str(run["instance"]))
            listing.evaluations.append(float(run["evals"]))
            listing.bests.append((float(run["best"]["evals"]), float(run["best"]["y"])))


def _parse_info(index: Path, text: str, listings: Listings) -> None:
    about: dict[str, str] = {}
    for line in text.splitlines():
        if re.search(r"funcId *=", line):
            pairs = re.findall(r"""(\w+) *= *('[^']*'|"[^"]*"|[^,]*)""", line)
            about = {key: value.strip("'\" ") for key, value in pairs}
        elif ".dat" in line and not line.startswith("%"):
            name, *runs = map(str.strip, line.split(","))
            values = about["algId"], about.get("funcName", about["funcId"]), about["DIM"]
            facts = dict(zip(BY, values, strict=True)) | {"function_id": about["funcId"]}
            listing = _listing(listings, index, name, facts)
            if "maximization" in about:
                listing.maximize = about["maximization"].upper() in ("T", "TRUE", "1")
            for instance, evaluations, final in re.findall(r"(\d+):(\d+)\|(\S*)", " ".join(runs)):
                listing.instances.append(instance)
                listing.evaluations.append(float(evaluations))
                listing.finals.append(float(final or "nan"))


def _listing(listings: Listings, index: Path, name: str, facts: dict[str, str]) -> Listing:
    path = (index.parent / name.replace("\\", "/")).resolve()
    return listings.setdefault(path, Listing(index, facts))
