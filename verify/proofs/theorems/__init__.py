"""Every theorem, by the id of its claim. Each file here is searched for them."""

from importlib import import_module
from pkgutil import iter_modules

from clusterproof.verify.proofs.theorem import Theorem

THEOREMS: dict[str, Theorem] = {}

for _module in iter_modules(__path__):
    for _found in vars(import_module(f"{__name__}.{_module.name}")).values():
        if isinstance(_found, Theorem) and THEOREMS.setdefault(_found.id, _found) is not _found:
            raise ValueError(f"two theorems are called {_found.id}")
