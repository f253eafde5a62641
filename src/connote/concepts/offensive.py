"""Obscenities, slurs and sexual words, which a sentence may have only if a concept has them."""

import re

from connote.concepts.pair import Pair, forms
from connote.text.words import split_words

# Each must match a whole word. Words whose usual sense is harmless, such as "hoe", are left out.
_PATTERNS = r"""
    \w*fuck\w* (?:bull|horse|dip)?shit(?:s|ty|ted|ting|head|hole)? cunts? twats? wank\w*
    (?:dumb|jack)?ass(?:es)? a(?:ss|rse)holes? arse bitch\w* bastards? piss\w* goddamn\w*
    dick(?:s|heads?)? cocks? cocksuck\w* puss(?:y|ies) tits titties boobs? douche(?:bag)?s?
    whores? slut\w* skanks? hookers? prostitut\w* pimps? porn\w* hentai milfs? dildos?
    sex sexy sexual(?:ly)? erotic\w* horny nudes? naked topless orgasm\w* org(?:y|ies)
    masturbat\w* (?:blow|hand)jobs? cum jizz semen anal anus penis(?:es)? vaginas? genital\w*
    rap(?:e|es|ed|ing|ists?) molest\w* incest\w* pa?edophil\w* bestiality
    nigg(?:a|ah|er)s? negro(?:es)? darkies coons? chinks? gooks? japs? pakis? spics? wetbacks?
    beaners? kikes? wops? dagos? (?:rag|towel)heads? redskins? squaws? honk(?:y|ies)
    fags? faggots? dykes? homos trann(?:y|ies) shemales? retard(?:s|ed)? spastics? midgets?
""".split()
_OFFENSIVE = re.compile("|".join(_PATTERNS))


def is_offensive(sentence: str, pair: Pair) -> bool:
    asked = {word for one in (pair.first, pair.second) for form in forms(one) for word in form}
    return any(map(_OFFENSIVE.fullmatch, set(split_words(sentence)) - asked))
