"""Players' names and ids across sources.

An id's form tells where it came from: digits are the league's, `espn:123` is a site's, and anything else is made
from a name. A name that is not enough outside its team, such as a surname or a shirt number, ends in `@TEAM`.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# Words that open a surname, as in Van Horn, and that join two parts of one, as in Mbah a Moute.
PARTICLES = {"da", "de", "del", "della", "delle", "der", "di", "dos", "du", "el", "la", "le", "st.", "van", "von"}
CONNECTIVES = {"a", "e", "y"}
# Players whom the league lists under one name, and some sites under two.
ONE_NAME: dict[tuple[str, ...], list[str]] = {("nene", "hilario"): ["nene"], ("n", "hilario"): ["nene"]}
UNDECOMPOSED = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "ð": "d", "ё": "e"})
WORD = re.compile(r"[^\W\d_]+")
MIN_LIKENESS_OF_A_SLIP = 0.82
SOUNDS = {"ph": "f", "h": "", "[cq]": "k", "z": "s", "y|ie$|ee$|ey$": "i", r"(\D)\1+": r"\1"}


class Name(NamedTuple):
    """A name without accents, case or punctuation."""

    words: tuple[str, ...]
    letters: str  # the words run together
    suffix: str
    short: bool  # whether the given name is cut to its first letters


@lru_cache(maxsize=1 << 14)
def parse(name: str) -> Name:
    text = unicodedata.normalize("NFKD", name.casefold().translate(UNDECOMPOSED))
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", re.sub(r"['’`.]", "", text))
    words = ONE_NAME.get(tuple(words), words)
    suffix = words.pop() if len(words) > 1 and words[-1] in SUFFIXES else ""
    short = len(words) > 1 and re.match(r"[^\W\d_]{1,4}\. |[^\W\d_] ", name) is not None
    return Name(tuple(words), "".join(words), suffix, short)


def tidy(name: str) -> str:
    """A name on one line, and free of the bar that separates players."""
    return " ".join(name.replace("|", "/").split())


def given_first(name: str) -> str:
    """Jaren Jackson Jr., from "Jackson Jr., Jaren" or as it stands."""
    surname, _, given = joined_suffixes(name).partition(",")
    return " ".join(f"{given} {surname}".split())


def joined_suffixes(text: str) -> str:
    """The text with one space, and no comma, before each Jr. or III."""
    return re.sub(r"(?:, ?|(?<=[a-z]))(Jr|Sr|II|III|IV)\b", r" \1", text)


def with_accents(name: str, other: str) -> str:
    """The name, with the accents that another spelling has for any of its words that lack them."""
    if other.isascii():
        return name
    accented = {parse(word).letters: word for word in WORD.findall(other) if not word.isascii()}
    return WORD.sub(lambda word: accented.get(word[0].lower(), word[0]), name)


def id_from_name(name: str, team: str, within_team: bool = False) -> str:
    parsed = parse(name)
    slug = "-".join(filter(None, (*parsed.words, parsed.suffix))) or name.encode().hex()
    return f"{slug}@{team}" if within_team or parsed.short or len(parsed.words) < 2 else slug


@lru_cache(maxsize=1 << 14)
def id_source(player_id: str) -> str:
    """`league`, a site such as `espn`, or `name`."""
    if player_id.isdecimal():
        return "league"
    site = re.match(r"([a-z]+):", player_id)
    return site[1] if site else "name"


def is_better_id(player_id: str, than: str) -> bool:
    """The league's id is better than any other."""
    return id_source(player_id) == "league" and id_source(than) != "league"


def same_name(first: str, second: str) -> bool:
    """The same name, whatever the accents, case or punctuation, and with or without its suffix."""
    return parse(first).letters == parse(second).letters and not _other_suffix(first, second)


def name_key(name: str) -> str:
    """What the spellings of one name share, its suffix included."""
    return parse(name).letters + parse(name).suffix or name


def _other_suffix(first: str, second: str) -> bool:
    """A Jr. and a Sr. are two people."""
    return len({parse(first).suffix, parse(second).suffix} - {""}) == 2


def could_be(first: str, second: str) -> bool:
    """Whether one name is the other cut short: `Williams`, `J. Williams` or `Jal. Williams` for Jalen Williams."""
    one, other = parse(first), parse(second)
    fits = one.letters == other.letters or _shortens(one, other) or _shortens(other, one)
    return fits and not _other_suffix(first, second)


def is_given_name(name: str, full: str) -> bool:
    """Whether `name` is the first word of `full`, as team-mates call one another."""
    return len(parse(full).words) > 1 and parse(name).words == parse(full).words[:1]


def is_short_for(first: str, second: str) -> bool:
    """Whether two names differ only in that one given name is the other cut short, as Nic is of Nicolas."""
    one, other = parse(first).words, parse(second).words
    if len(one) < 2 or one[1:] != other[1:] or _other_suffix(first, second):
        return False
    shorter, longer = sorted((one[0], other[0]), key=len)
    return len(shorter) > 2 and longer.startswith(shorter)


def looks_like(first: str, second: str) -> bool:
    """Whether one name may be the other mistyped, spelt by ear or cut short."""
    one, other = parse(first).letters, parse(second).letters
    similar = (
        (len(one) == len(other) and sorted(one) == sorted(other))
        or _by_ear(one) == _by_ear(other)
        or could_be(first, second)
        or is_given_name(first, second)
        or is_given_name(second, first)
        or _nearly_the_same(one, other)
    )
    return similar and not _other_suffix(first, second) and not _marked_apart(first, second)


def _marked_apart(first: str, second: str) -> bool:
    """Whether each has a number or an initial of its own, as "Player 1" and "Player 8", or "Sam K" and "Sam T"."""
    one, other = (
        {word for word in words if len(word) == 1} | set(re.findall(r"\d+", " ".join(words)))
        for words in (parse(first).words, parse(second).words)
    )
    return bool(one - other and other - one)


def _nearly_the_same(first: str, second: str) -> bool:
    # The letters that they share bound the likeness from above, which rules out most pairs at once.
    most_shared = sum(letter in second for letter in first)
    if 2 * most_shared < MIN_LIKENESS_OF_A_SLIP * (len(first) + len(second)):
        return False
    return SequenceMatcher(a=first, b=second).ratio() >= MIN_LIKENESS_OF_A_SLIP


@lru_cache(maxsize=1 << 14)
def _by_ear(letters: str) -> str:
    for spelling, sound in SOUNDS.items():
        letters = re.sub(spelling, sound, letters)
    return letters


def _shortens(short: Name, full: Name) -> bool:
    if not short.words or not full.words:
        return False
    if short.short:
        return full.words[0].startswith(short.words[0]) and full.words[1 - len(short.words) :] == short.words[1:]
    return full.words[-len(short.words) :] == short.words


def _same_surname(first: str, second: str) -> bool:
    return not set(parse(first).words[1:] or parse(first).words).isdisjoint(parse(second).words)


def _of_one_source(first: str, second: str) -> bool:
    """Two ids that one source gave out are two players."""
    return id_source(first) != "name" and id_source(first) == id_source(second)


def pair_up(first: Mapping[str, tuple[str, float]], second: Mapping[str, tuple[str, float]]) -> dict[str, str]:
    """Match one team's players in one game between two sources, each given as id to name and seconds played."""
    pairs = {player_id: player_id for player_id in first if player_id in second}
    # Minutes decide between namesakes, and alone they match a player who has changed his name.
    tests: list[tuple[Callable[[str, str], bool], float]] = [
        (same_name, float("inf")),
        (could_be, float("inf")),
        (_same_surname, 120.0),
        (lambda *_: True, 20.0),
    ]
    for fits, tolerance in tests:
        options = sorted(
            (abs(seconds - other_seconds), player_id, other_id)
            for player_id, (name, seconds) in first.items()
            for other_id, (other_name, other_seconds) in second.items()
            if fits(name, other_name) and not _of_one_source(player_id, other_id)
        )
        for gap, player_id, other_id in options:
            if gap <= tolerance and player_id not in pairs and other_id not in pairs.values():
                pairs[player_id] = other_id
    return pairs
