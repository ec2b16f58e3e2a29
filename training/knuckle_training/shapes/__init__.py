"""The kinds of piece that the renderer can draw. A module here that has a `KIND` adds one."""

import importlib
import pkgutil
from functools import cache

from knuckle_training.shapes.kind import Kind


@cache
def kinds() -> dict[str, Kind]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {module.KIND.name: module.KIND for module in modules if hasattr(module, "KIND")}
