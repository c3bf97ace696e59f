"""Rough sets: which attributes determine the class, and which rows contradict each other."""

from sqlfce._rough.results import Dependency, Reducts
from sqlfce._rough.verbs import dependency, reduct_of, reducts, regions

__all__ = ["Dependency", "Reducts", "dependency", "reduct_of", "reducts", "regions"]
