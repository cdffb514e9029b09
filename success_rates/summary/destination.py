"""The folder that a summary goes into, where only what an earlier summary wrote is replaced."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from success_rates.banks.files import replacing
from success_rates.wording import listing

CHECKSUMS = ".summary-checksums"  # a line for each file that a summary wrote into the folder
# A user's runs.csv is often the input, so it is left alone, and the summary goes without its own.
_DISPENSABLE = "runs.csv"


def check_place(folder: Path, inputs: Iterable[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--out needs a folder, and {folder} is a file")
    for source in inputs:
        if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
            raise ValueError(
                f"--out {folder} lies inside {source}, where its tables would be read as runs: "
                "choose a folder outside it"
            )


class Destination:
    """A folder that is about to get the files `names`.

    Making one changes nothing, and raises a ValueError if a file in the way is someone else's.
    `earlier` are the files of an earlier summary, and `others` those that only have such names.
    `names` are those that it will write.
    """

    def __init__(self, folder: Path, names: Collection[str], inputs: Iterable[Path]) -> None:
        self.folder, self.checksums = folder, folder / CHECKSUMS
        lines = self.checksums.read_text("latin-1").splitlines() if self.checksums.exists() else []
        recorded = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
        present = sorted(f for f in folder.glob("*") if f.name in names or f.name in recorded)
        read = {file.resolve() for file in inputs}
        self.earlier: list[Path] = []
        self.others: list[Path] = []
        for file in present:
            is_input = file.resolve() in read
            if is_input and file.name in names and file.name != _DISPENSABLE:
                raise ValueError(f"{file} is an input, and --out would overwrite it")
            is_ours = file.is_file() and not is_input and file.name in recorded
            is_ours = is_ours and _checksum(file.read_bytes()) == recorded[file.name]
            (self.earlier if is_ours else self.others).append(file)
        self.names = [name for name in names if folder / name not in self.others]
        in_the_way = [f for f in self.others if f.name in names and f.name != _DISPENSABLE]
        if in_the_way:
            raise ValueError(
                f"--out would overwrite {listing(in_the_way)}, which an earlier summary did not "
                "write, or which changed since; move what is in the way, or choose another folder"
            )

    def clear(self) -> None:
        """Remove the earlier summary, so that an interruption cannot leave a mix of the two."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for file in self.earlier:
            file.unlink()
        if not self.others:  # otherwise they still tell that a file was edited
            self.checksums.unlink(missing_ok=True)

    def write(self, name: str, content: str | bytes) -> None:
        if name not in self.names:
            return
        data = content.encode() if isinstance(content, str) else content
        with self.checksums.open("a", encoding="ascii") as checksums:
            checksums.write(f"{_checksum(data)}  {name}\n")
        with replacing(self.folder / name) as file:
            file.write(data)


def _checksum(data: bytes) -> str:
    """Line ends are left out of it, because Git may convert them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
