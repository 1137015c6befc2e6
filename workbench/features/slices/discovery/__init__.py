"""Slice discovery: where errors, or any number that each example has, concentrate."""

from workbench.features.slices.discovery.fields import Fields
from workbench.features.slices.discovery.search import Discovery, Slice, discover

__all__ = ["Discovery", "Fields", "Slice", "discover"]
