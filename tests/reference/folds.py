"""Stratified folds as docs/evaluation.md specifies them, and cross-validation by brute force."""

import hashlib
import math
from collections import Counter
from fractions import Fraction

from tests.reference.classifier import Classifier, is_missing


def _md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def _text(value):
    if is_missing(value) or isinstance(value, str):
        return "" if is_missing(value) else value
    return str(math.floor(Fraction(value) * 2 ** (60 if abs(value) < 4 else 20)))


def deal(rows, target, count, seed):
    """Each row's fold. For at most 64 attributes, and numbers below 4e12."""
    seen, keys = Counter(), []
    for row in rows:
        cells = [_text(row[name]) for name in sorted(row, key=str.lower) if name != target]
        content = _md5("|".join(["", *cells]))[:16] + _text(row[target])
        seen[content] += 1
        keys.append((row[target], _md5(f"{content}|{seed}|{seen[content]}")))
    places = {key: place for place, key in enumerate(sorted(keys))}
    return [places[key] % count + 1 for key in keys]


def fold_accuracies(rows, target, folds, **options):
    """`options` may hold functions of the training rows, for what is tuned inside each fold."""
    accuracies = []
    for fold in sorted(set(folds)):
        training = [row for row, own in zip(rows, folds, strict=True) if own != fold]
        tested = [row for row, own in zip(rows, folds, strict=True) if own == fold]
        settled = {name: value(training) if callable(value) else value for name, value in options.items()}
        classifier = Classifier(
            training, target, class_order=sorted({row[target] for row in rows}), **settled
        )
        accuracies.append(
            Fraction(sum(classifier.classify(r).prediction == r[target] for r in tested), len(tested))
        )
    return accuracies


def accuracy_by_k(rows, target, seed, **options):
    folds = deal(rows, target, 10, seed)
    return {k: sum(fold_accuracies(rows, target, folds, bins=k, **options)) / 10 for k in range(2, 11)}
