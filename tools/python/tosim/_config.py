"""Configs as dicts."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _native

PathLike = str | os.PathLike[str]
ConfigLike = PathLike | Mapping[str, Any] | None


def _settings(keys: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{key}.")
        elif isinstance(value, list | tuple | set):
            yield f"{prefix}{key}=[{', '.join(map(str, value))}]"
        else:
            yield f"{prefix}{key}={value}"


def choice(config: ConfigLike) -> _native.ConfigChoice:
    """What -c and --set would say."""
    if not isinstance(config, Mapping):
        return _native.config_choice(os.fsencode(config or ""), [])
    keys = dict(config)
    keys.pop("format_version", None)  # What config() gives can be given back.
    return _native.config_choice(os.fsencode(keys.pop("base", "")), list(_settings(keys)))


def config(config: ConfigLike = None) -> dict[str, Any]:
    """A config with every key filled in, and sizes in bytes.

    Here and elsewhere a config is a preset's name, a YAML file, or a dict of nested or dotted keys.
    The key "base" of a dict names the preset or file that the others change.
    """
    keys: dict[str, Any] = json.loads(_native.config_json(choice(config)))
    return keys


def presets() -> list[str]:
    """The names of the built-in configs."""
    return _native.preset_names()
