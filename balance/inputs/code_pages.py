"""Which Windows code page a file is in, when it is not Unicode.

A list of cards has only a few words to go by, and on so few a detector takes Italian for Czech. So
it is asked only when the text does not look Western, and must be sure of a rarer script.
"""

import codecs
import re

WESTERN, CYRILLIC = "cp1252", "cp1251"
_USUAL = {
    WESTERN: "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    CYRILLIC: "Windows-1251 (Cyrillic)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1257": "Windows-1257 (Baltic)",
}
_OTHER_SCRIPTS = {
    "cp1253": "Windows-1253 (Greek)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Windows-932 (Japanese)",
    "gb18030": "Windows-936 (Simplified Chinese)",
    "cp949": "Windows-949 (Korean)",
    "big5hkscs": "Windows-950 (Traditional Chinese)",
}
NAMES = _USUAL | _OTHER_SCRIPTS

_WESTERN_ALPHABETS = [
    set(letters)
    for letters in (
        "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüçàèòï ãõáâàçéêíóôú àèéìòù æøåéäö áðéíóúýþæö äöõüšž "
        "áéíóúäëïöü"
    ).split()
]
_LETTER = r"[^\W\d_ºª¹²³¼½¾µ]"
_NOT_WESTERN = re.compile(
    rf"{_LETTER}[¡¿£¥¯¹¼¾]|[³¨¸]{_LETTER}|[£¥¯]{_LETTER}{{2}}|[a-zà-ÿ]Ÿ|[Èè][aeiou]"
)
"""What the letters of other pages become: signs within words, and č before a vowel."""
_CLEARLY_LIKELIER, _LEAST_LIKELIHOOD = 2, 0.05
_MOST_WORDS = 3000


def code_page_of(body: bytes) -> str:
    # Russian and Greek words are runs of high bytes; accents stand singly among plain letters.
    words = re.findall(rb"[A-Za-z\xa8\xb8\xc0-\xff]{2,}", body)
    high = [word for word in words if not word.isascii()]
    has_runs = sum(not re.search(rb"[A-Za-z]", word) for word in high) * 2 > len(high)
    if not has_runs and _looks_western(body):
        return WESTERN
    likelihoods = dict.fromkeys(NAMES, -1.0) | _likelihoods(body)
    usual = CYRILLIC if has_runs else max(_USUAL, key=likelihoods.__getitem__)
    russian = b" ".join(high).decode(CYRILLIC)
    is_well_cased = all(word.isupper() or word[1:].islower() for word in russian.split())
    if has_runs and is_well_cased:  # The detector knows Russian only in small letters.
        small = russian.lower().encode(CYRILLIC)
        likelihoods[usual] = max(likelihoods[usual], _likelihoods(small).get(usual, 0))
    other = max(_OTHER_SCRIPTS, key=likelihoods.__getitem__)
    needed = max(_CLEARLY_LIKELIER * likelihoods[usual], _LEAST_LIKELIHOOD)
    return other if likelihoods[other] > needed else usual


def _looks_western(body: bytes) -> bool:
    """Whether each word could be in one Western language or another."""
    try:
        text = body.decode(WESTERN)
    except UnicodeDecodeError:
        return False
    words = {word for word in re.findall(f"{_LETTER}+", text.lower()) if not word.isascii()}
    accents = ({letter for letter in word if not letter.isascii()} for word in words)
    is_spelt = all(any(map(each.issubset, _WESTERN_ALPHABETS)) for each in accents)
    return is_spelt and not _NOT_WESTERN.search(text)


def _likelihoods(body: bytes) -> dict[str, float]:
    """From the words that the pages read differently; the rest may well be English."""
    import chardet

    # The second byte of an Asian character may be anything from `@` up.
    words = [word for word in re.findall(rb"[@-\xff]+", body) if not word.isascii()]
    sample = b" ".join(words[:_MOST_WORDS])
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=list(NAMES), no_match_encoding=WESTERN
    )
    return {
        codecs.lookup(each["encoding"]).name: each["confidence"]
        for each in guesses
        if each["encoding"]
    }
