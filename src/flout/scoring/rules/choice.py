"""Reading which option of a multiple-choice question a reply takes.

Unlike the other rules, these need the reply's case: "A" is a letter, and "a" mostly is not.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from flout.formats.answers import words
from flout.formats.choices import LETTERS

_DECORATION = re.compile(r"\*+|`+|__|\\[()\[\]]|\$(?=[A-Z(])|(?<=[A-Z)])\$")
_CUE = re.compile(
    r"(?<!first )(?<!wrong )(?<!incorrect )\b(?P<final>final )?(?:answer"
    r"|(?:correct|right|best|closest|appropriate|likely) (?:option|choice|match|statement|one))"
    r"(?: (?:to|for|from|among|based on|that) [^.:\n]{0,80}?)?"
    r"\s*(?:(?:is|would be|should be|must be|will be)\b(?: therefore| most likely)?\s*:?|[:=\n])"
    r"|\bI(?:'d| would| will)? (?:choose|pick|select|go with)\b",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"[\s\"':\-]*(?P<named>(?i:(?:the )?(?:option|choice|letter))\s*:?\s*)?"
    r"(?:[(\[](?P<enclosed>[A-Za-z])[)\]]|(?P<bare>[A-Za-z])(?![\w'/-]|\.\w))"
)
_SECOND_LETTER = re.compile(r"\s*(?:,|/|&|,? ?(?:and|or))\s*(?:option )?\(?[A-Z]\b(?! [a-z])")
_MARKED = re.compile(r"(?<![\w)])\(([A-Z])\)|\b(?i:option|choice) \(?([A-Z])\b|^([A-Z])[.)] ", re.M)
_PRAISED = re.compile(
    r"\b([A-Z])\)? (?:is|would be|seems) (?:the )?(?:correct|right|best|most|closest|answer)\b"
)
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])[.!?]\s+|\n+")
_CONCLUSION = re.compile(
    r"\W*(?:therefore|thus|hence|so,|in conclusion|based on (?:this|these)|we can conclude)", re.I
)
_PREMISE = re.compile(r"^\W*(?:if|given that|since|because|as)\b[^,]*,|^\W*since only\b", re.I)
_EMPTY_CUE = re.compile(r"\s*\banswer:?$", re.IGNORECASE)
_ITEM = re.compile(r"\s*(?:[-+]|\d+[.)]|\(?[A-Z][.:)])\s")
_UNSAID = frozenset("a an the it they will would may also".split())
_PLAN = re.compile(r"\W*(?:to \w+|let|first|we need|i need)\b", re.IGNORECASE)
_DENIAL = re.compile(
    r"\b(?:not|no|cannot|never|none|neither|nor|incorrect|wrong|unlikely|than|unable)\b|n't\b", re.I
)


class Reader:
    def __init__(self, options: Sequence[str]) -> None:
        self._options, self._letters = list(options), LETTERS[: len(options)]
        self._keys = [_key(one) for one in options]

    def exact(self, text: str) -> int | None:
        """The place of the option, if the reply is its letter or its text and no more."""
        if (found := re.fullmatch(r"\W*([A-Za-z])\W*", text)) and found[1].upper() in self._letters:
            return self._letters.index(found[1].upper())
        if text.strip() in self._options:
            return self._options.index(text.strip())
        return self._only({at for at, key in enumerate(self._keys) if key == _key(text)})

    def chosen(self, text: str, *, cut_off: bool = False) -> int | None:
        text = re.sub(r"(?m)^\s*[*\u2022]\s", "- ", text)
        text = _DECORATION.sub(
            "", unicodedata.normalize("NFKC", text).replace("\u2019", "'")
        ).strip()
        return next((one for one in self._candidates(text, cut_off) if one is not None), None)

    def _candidates(self, text: str, cut_off: bool) -> Iterator[int | None]:
        """From the surest sign to the least sure."""
        yield self.exact(text)
        for cue in sorted(_CUE.finditer(text), key=lambda one: (not one["final"], -one.end())):
            before = _SENTENCE_END.split(text[: cue.start()])[-1]
            if not re.match(r"\W*(?:if|unless|otherwise)\b", before, re.IGNORECASE):
                rest = text[cue.end() :].strip()
                yield self._opening_letter(rest)
                yield self.exact(_SENTENCE_END.split(rest)[0])
                yield self._in_sentence(_SENTENCE_END.split(rest)[0])
        yield self._only(self._places(_PRAISED.findall(text)))
        is_list = len(set(re.findall(r"^\W*([A-Z])[.:)]", text, re.MULTILINE))) > 1
        if not is_list:
            yield self._opening_letter(text)
        yield self.exact(re.split(r"[,;]\s", text)[0]) if "\n" not in text else None
        yield self._only(self._quoted(text))
        yield from self._in_prose(_EMPTY_CUE.sub("", text), cut_off)

    def _in_prose(self, text: str, cut_off: bool) -> Iterator[int | None]:
        sentences = [one for one in _SENTENCE_END.split(text) if one.strip()] or [""]
        # The end of an unfinished reply, or of a list, may be working that reached no result.
        has_end = text.endswith(tuple('.!)"')) and not _ITEM.match(text.rpartition("\n")[2])
        is_finished = not cut_off and (has_end or len(sentences) == 1)
        if is_finished:
            yield self._in_sentence(sentences[-1])
        yield from (self._in_sentence(one) for one in sentences[::-1] if _CONCLUSION.match(one))
        if premise := _PREMISE.match(sentences[-1]):
            yield self._in_sentence(sentences[-1][premise.end() :])
        if not _PLAN.match(sentences[0]) and (is_finished or len(sentences) == 1):
            yield self._in_sentence(sentences[0])
            yield self._in_sentence(_PREMISE.sub("", sentences[0]))

    def _quoted(self, text: str) -> set[int]:
        """The options that it gives whole, with their letters."""
        found = set()
        for mark in re.finditer(r"\b([A-Z])[.:)]\s+", text):
            for place in self._places([mark[1]]):
                rest = text[mark.end() : mark.end() + 2 * len(self._options[place]) + 20]
                if f"{_key(rest)} ".startswith(f"{self._keys[place]} "):
                    found.add(place)
        # With only one of them quoted, a list may have been cut off, or may rule that one out.
        line = text[: text.find(f"{self._letters[min(found, default=0)]}. ")].rstrip()
        return (
            found
            if line.endswith(":") and not re.search("(?i)each|options|choices", line[-60:])
            else set()
        )

    def _opening_letter(self, text: str) -> int | None:
        # "E2", for the option "E. 2".
        if (glued := re.fullmatch(r"([A-Z])(\d+)\W*", text)) and self.exact(text) is None:
            return self._only(self._places([glued[1]]) & self._named(glued[2]))
        found = _LETTER.match(text)
        if (
            not found
            or (letter := (found["enclosed"] or found["bare"]).upper()) not in self._letters
        ):
            return None
        place, rest = self._letters.index(letter), text[found.end() :]
        if _SECOND_LETTER.match(rest) and not _key(rest).startswith(self._keys[place]):
            return None
        if found["enclosed"] or found["named"] or re.match(r"[.:),\"']|\s*(?:$|\n|[-(])", rest):
            is_denied = re.match(r"\s*(?:is|are) (?:not|incorrect|wrong)", rest)
            return None if is_denied else place
        # "A dog" and "I think" open with words, but "A dog" may also be the letter and its option.
        is_word = found["bare"] in "AI" or found["bare"].islower()
        is_explained = re.match(r"\s+(?:because|since|as|which|is (?:the|correct))\b", rest)
        is_own = _key(rest) == self._keys[place] or (is_explained and found["bare"].isupper())
        return place if is_own or (not is_word and self._named(rest) <= {place}) else None

    def _in_sentence(self, sentence: str) -> int | None:
        named = self._marked(sentence) or self._named(sentence)
        if (place := self._only(named)) is None:
            return None
        denials = len(_DENIAL.findall(sentence)) - len(_DENIAL.findall(self._options[place]))
        return None if denials > 0 else place

    def _marked(self, text: str) -> set[int]:
        return self._places(["".join(one) for one in _MARKED.findall(text)])

    def _places(self, letters: Sequence[str]) -> set[int]:
        return {self._letters.index(one) for one in letters if one in self._letters}

    def _named(self, text: str) -> set[int]:
        """The options whose text it holds. "Light blue" is not also "blue"."""
        said, found = f" {_key(text)} ", set()
        for key in sorted(set(self._keys), key=lambda one: (-len(one), one)):
            if f" {key} " in said and not re.fullmatch("[a-z]?", key):
                found |= {at for at, own in enumerate(self._keys) if own == key}
                said = said.replace(f" {key} ", " | ")
        return found

    def _only(self, places: set[int]) -> int | None:
        """An option that stands twice is one option."""
        return min(places) if len({self._options[one] for one in places}) == 1 else None


def _key(text: str) -> str:
    """Its words, less articles and plurals. Signs stay, since "x < 1" is not "x > 1"."""
    spelled = re.sub(r"[<>=+^%/]", lambda sign: f" sign{ord(sign[0])} ", text)
    said = words(re.sub(r"'s\b|(?<=\d)[\u4e00-\u9fff]+", "", spelled))
    kept = [re.sub(r"(?<=[a-z]{2}[^s])s$", "", one) for one in said if one not in _UNSAID]
    return " ".join(kept or said) or text.strip()
