"""Which Windows code page a file is in, when it is not Unicode.

A list of cards has only a few words to go by, and on so few a detector takes Italian for Czech. So
it is asked only when the text does not look Western, or is in another script.
"""

import codecs
import re

WESTERN, CYRILLIC, GREEK = "cp1252", "cp1251", "cp1253"
NAMES = {
    WESTERN: "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    CYRILLIC: "Windows-1251 (Cyrillic)",
    GREEK: "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1257": "Windows-1257 (Baltic)",
}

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
_CLEARLY_LIKELIER = 2
_MOST_BYTES = 20_000


def code_page_of(body: bytes) -> str:
    # Russian and Greek words are runs of high bytes; accents stand singly among plain letters.
    words = re.findall(rb"[A-Za-z\xa8\xb8\xc0-\xff]{2,}", body)
    high = [word for word in words if not word.isascii()]
    if sum(not re.search(rb"[A-Za-z]", word) for word in high) * 2 > len(high):
        likelihoods = _likelihoods(body, [CYRILLIC, GREEK])
        is_greek = likelihoods.get(GREEK, 0) > _CLEARLY_LIKELIER * likelihoods.get(CYRILLIC, 0)
        return GREEK if is_greek else CYRILLIC
    if _looks_western(body):
        return WESTERN
    likelihoods = _likelihoods(body, list(NAMES))
    return max(likelihoods, key=likelihoods.__getitem__, default=WESTERN)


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


def _likelihoods(body: bytes, pages: list[str]) -> dict[str, float]:
    """From the words that the pages read differently; the rest may well be English."""
    import chardet

    words = (word for word in re.findall(rb"[A-Za-z\x80-\xff]+", body) if not word.isascii())
    sample = b" ".join(words)[:_MOST_BYTES]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=pages, no_match_encoding=pages[0]
    )
    return {
        codecs.lookup(each["encoding"]).name: each["confidence"]
        for each in guesses
        if each["encoding"]
    }
