"""English words that carry a question's grammar rather than its content."""

from flout.formats.answers import ARTICLES

QUESTION_WORDS = frozenset("what which who whom whose where when why how".split())
AUXILIARIES = frozenset(
    (
        "is are was were am do does did has have had can could will would should shall may "
        "might must"
    ).split()
)
NEGATIONS = frozenset(
    ["not", "no", "never", "cant", "cannot", "wont"] + [f"{verb}nt" for verb in AUXILIARIES]
)
FUNCTION_WORDS = (
    ARTICLES
    | QUESTION_WORDS
    | AUXILIARIES
    | frozenset(
        (
            "this that these those there here it its he she they them him his her their you your "
            "i we be been being of in on at to for with by from as and or any some s"
        ).split()
    )
)
