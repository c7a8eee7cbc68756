"""For a word that a modifier uses, others that cannot be true of the same thing."""

from flout.perturbations.language.nouns import Noun, look_up

# Words between two bars are too alike to rule each other out. The first of each can be a rival.
_SCALES = (
    "red maroon pink orange | blue navy purple teal | green | yellow gold golden "
    "| brown tan beige | white cream silver gray grey | black dark",
    "large big huge tall | small little tiny",
    "round circular oval octagonal | square rectangular | triangular",
    "wooden wood wicker | metal metallic steel iron | plastic rubber nylon | glass "
    "| ceramic porcelain tiled | leather canvas | stone brick concrete marble granite asphalt "
    "| cardboard paper",
    "striped | plaid checkered | floral | spotted",
    "long-sleeved | short-sleeved",
    "shiny | rusty",
    "fluffy furry | smooth",
)
_SIDES = [[side.split() for side in scale.split("|")] for scale in _SCALES]
# Near misses across a bar.
_CONFUSED = [
    {"orange", "yellow", "brown", "gold", "golden", "tan"},
    {"tan", "beige", "cream", "white", "yellow"},
    {"gray", "grey", "navy", "black"},
    {"dark", "brown", "blue"},
    {"silver", "gray", "grey", "blue"},
]
COLOURS = frozenset(word for side in _SIDES[0] for word in side)

_PLACES = [
    *("on the table", "on the bed", "on the grass", "on the street", "on the beach"),
    *("in the kitchen", "in the bathroom", "in the park", "in the water", "in the snow"),
]
_THINGS = ["tree", "car", "dog", "chair", "fence", "laptop", "bottle", "man", "table", "building"]
PLACING = ("on", "in", "at")


def scale_of(word: str) -> int | None:
    """The same number for all colours, another for all sizes, and so on."""
    return next((n for n, sides in enumerate(_SIDES) if any(word in one for one in sides)), None)


def of_attribute(word: str) -> list[str]:
    scale = scale_of(word)
    others = [] if scale is None else [side[0] for side in _SIDES[scale] if word not in side]
    return [one for one in others if not any({word, one} <= near for near in _CONFUSED)]


def exclude(word: str, other: str) -> bool:
    """Whether two words of one scale are too far apart to be true of the same thing."""
    scale = scale_of(word)
    if scale is None or scale != scale_of(other):
        return False
    return not any({word, other} <= set(alike) for alike in (*_SIDES[scale], *_CONFUSED))


def of_position(preposition: str, landmark: Noun) -> list[str]:
    """Other places; or for "next to" and its like, other things in the same relation."""
    is_place = preposition in PLACING
    positions = _PLACES if is_place else [f"{preposition} the {thing}" for thing in _THINGS]

    def differs(position: str) -> bool:
        other = look_up(position.split()[-1])
        return other is not None and other.kind != landmark.kind

    return list(filter(differs, positions))
