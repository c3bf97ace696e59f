"""The word rule of docs/text-and-times.md a character at a time, and the scores of words. Shares no code."""

import math
import unicodedata

PAIRED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI")
SPACED = ("LATIN", "DIGIT", "GREEK", "CYRILLIC", "ARMENIAN", "HEBREW", "ARABIC", "DEVANAGARI")
MARKED = ("COMBINING", "HEBREW", "ARABIC")


def script(character):
    return unicodedata.name(character, "?").split()[0].split("-")[0]


def fold(character):
    if character in "\xad\u200c\u200d\u0640":
        return ""
    if script(character) == "HANGUL":
        return character
    form = "NFKD" if script(character) == "FULLWIDTH" else "NFD"
    parts = unicodedata.normalize(form, character)
    bare = "".join(c for c in parts if not (unicodedata.combining(c) and script(c) in MARKED))
    return bare.lower().replace("ς", "σ").replace("\u0131", "i").replace("ß", "ss")


def kind(character):
    category = unicodedata.category(character)
    if character in "!?%" or category == "Sc" or (category == "So" and ord(character) >= 0x2600):
        return "sign"
    if category[0] in "LMN" and script(character) in (*PAIRED, *SPACED):
        return "paired" if script(character) in PAIRED else "letter"
    return None


def words(text):
    plain = "".join(map(fold, (text or "").strip(" ")[:10_000])) + " "
    found, run = set(), ""
    for character, following in zip(plain, plain[1:] + " ", strict=True):
        if kind(character) == "letter":
            run += character
            continue
        found.add(run)
        run = ""
        if kind(character):
            found.add(character)
        if kind(character) == kind(following) == "paired":
            found.add(character + following)
    return found - {""}


def word_contributions(text, vocabulary, class_count):
    """By word, a figure for each class. `vocabulary` has the model's rows of one column, by word."""
    known = {word: vocabulary[word] for word in words(text) if word in vocabulary}
    if not known:
        return {}
    factor = math.floor(512 / math.sqrt(sum(row["mass"] for row in known.values())) + 0.5)
    return {
        word: [factor * row[f"value_{c}"] / 4096 for c in range(1, class_count + 1)]
        for word, row in known.items()
    }
