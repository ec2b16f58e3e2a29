"""House rules: how a game declares its options, and how given values are checked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from knuckle_rules.errors import SetupError, listed, shown, suggestion

Setting = bool | int | str | None
Settings = Mapping[str, Any]

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def spelled(setting: object) -> str:
    """A setting as it is typed after `--set KEY=`."""
    return str(setting).lower() if setting is None or isinstance(setting, bool) else str(setting)


def plain_name(name: str) -> str:
    """The name of a game or an option in its own spelling: `Equal_Turns` is `equal-turns`."""
    return re.sub(r"[\s_]+", "-", name.strip().casefold())


@dataclass(frozen=True)
class Option:
    """One house rule. An option whose default is None may also be set to `none`."""

    name: str
    default: Setting
    help: str
    kind: Literal["flag", "number", "choice", "text", "file"] = "text"
    choices: tuple[str, ...] = ()
    minimum: int | None = None
    maximum: int | None = None

    @classmethod
    def flag(cls, name: str, default: bool, help: str) -> Self:
        return cls(name, default, help, "flag")

    @classmethod
    def number(cls, name: str, default: int | None, help: str, minimum: int = 1, maximum: int = 10**9) -> Self:
        return cls(name, default, help, "number", minimum=minimum, maximum=maximum)

    @classmethod
    def choice(cls, name: str, choices: tuple[str, ...], help: str) -> Self:
        """The first choice is the default."""
        return cls(name, choices[0], help, "choice", choices)

    def read(self, given: object) -> Setting:
        """Check a value, given as typed text or as a Python value."""
        text = spelled(given).strip()
        word = text.casefold()
        if word == "none" and self.default is None:
            return None
        if self.kind == "flag" and word in _FLAGS:
            return _FLAGS[word]
        if self.kind == "number" and re.fullmatch(r"-?[0-9]{1,12}", word) and self._in_range(int(word)):
            return int(word)
        if word in self.choices or (self.kind == "text" and word):
            return word
        if self.kind == "file" and text:
            return text
        raise SetupError(f"{self.name} cannot be {shown(text)}. Expected {self._allowed()}.")

    def _in_range(self, number: int) -> bool:
        return (self.minimum is None or number >= self.minimum) and (self.maximum is None or number <= self.maximum)

    def _allowed(self) -> str:
        if self.kind == "number":
            return f"a whole number from {self.minimum:,} to {self.maximum:,}" + ", or none" * (self.default is None)
        return {"flag": "true or false", "choice": listed(self.choices), "file": "a path"}.get(self.kind, "a value")


def settle(game: str, options: Iterable[Option], given: Mapping[str, object]) -> dict[str, Setting]:
    """Every option's value: the given ones checked, the rest at their defaults."""
    known = {option.name: option for option in options}
    settings = {name: option.default for name, option in known.items()}
    for key, value in given.items():
        name = plain_name(key)
        if name not in known:
            offer = f"Its options are {listed(known, 'and')}." if known else "It has no options."
            raise SetupError(f"{game} has no option {shown(key)}.{suggestion(name, known)} {offer}")
        settings[name] = known[name].read(value)
    return settings
