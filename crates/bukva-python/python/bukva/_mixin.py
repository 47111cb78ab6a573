"""Adds behaviour to a response that another library made, and that others may adapt as well."""

from __future__ import annotations

from typing import Any


class Mixin:
    """Goes in front of an object's own class, and stays there if that class is replaced.

    requests-cache sets `__class__` on a response after the hooks have run.
    """

    _mixin: type[Mixin]
    _base: type

    @classmethod
    def add_to(cls, instance: object) -> None:
        """Makes `instance` an instance of this class too."""
        if not isinstance(instance, cls):
            instance.__class__ = _combine(cls, type(instance))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "__class__" and not issubclass(value, self._mixin):
            value = _combine(self._mixin, value)
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # pickle finds a class by its name, and the combined class has no name of its own.
        return _new, (self._mixin, self._base), self.__getstate__()


_combined: dict[tuple[type, type], type] = {}


def _combine(mixin: type[Mixin], base: type) -> type:
    bases = mixin, base
    if bases not in _combined:
        _combined[bases] = type(base.__name__, bases, {"_mixin": mixin, "_base": base})
    return _combined[bases]


def _new(mixin: type[Mixin], base: type) -> object:
    return object.__new__(_combine(mixin, base))
