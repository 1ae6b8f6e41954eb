"""The seeded faults, as faults.toml lists them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("algorithms", "lowerbounds", "reports", "verify")


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    old: str
    new: str
    catcher: str

    @property
    def module(self):
        return ".".join(["clusterproof", *Path(self.file).with_suffix("").parts])

    def applied(self, source):
        if (count := source.count(self.old)) != 1:
            raise ValueError(f"the old text occurs {count} times in {self.file}")
        return source.replace(self.old, self.new)


def is_test(catcher):
    return catcher.startswith("tests/")


def faults():
    listed = tomllib.loads(Path(__file__).with_name("faults.toml").read_text("utf-8"))
    return [Fault(name, **fields) for name, fields in listed.items()]
