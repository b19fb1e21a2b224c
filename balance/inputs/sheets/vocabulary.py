"""The words with which designers head their columns and tabs, in the main European languages."""

import re
import unicodedata

from balance.inputs.names import slug


def bare(text: str) -> str:
    """A slug without its accents, since headings are often typed without them."""
    letters = unicodedata.normalize("NFD", slug(text).replace("ł", "l"))
    return "".join(each for each in letters if not unicodedata.combining(each))


def heading_word(heading: str) -> str:
    """`card_name`, `Card name (EN)` and `CardName` are one heading."""
    short = re.sub(r"\(.*\)|\[.*\]|,\s*шт\.?", "", heading[:200]).strip() or heading[:200]
    return bare(short).replace("_", "")


def words_in(text: str) -> list[str]:
    """The words of a heading or a title, however they are joined."""
    return bare(re.sub(r"(?<=[a-z])(?=[A-Z])|['’]", " ", text[:200])).split("_")


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(heading_word, text.split()))


IDS = _words("id cardid card")
NAMES = IDS + _words(
    "cardname name cardtitle title cards item names карта название названиекарты имя имякарты "
    "наименование карточка карты karte carte nom nombre carta nome"
)
"""In order of preference."""
OTHER_NAMES = _words(
    "nazwa karta tytuł titre intitulé titel kartenname kartentitel bezeichnung título titolo naam "
    "kaart kaartnaam namn navn kort nimi kortti název názov jméno naziv ime név kártya nume "
    "denumire назва картка име όνομα κάρτα isim kart pavadinimas nosaukums"
)
"""These name the cards only where none of `NAMES` does."""
NAME_PARTS = _words(
    "name title название имя nom nombre nome nazwa titre titel título titolo naam namn navn nimi "
    "název név назва"
)
"""These make a longer heading, such as `Front name`, one for names."""
ALSO_IN_CELLS = _words(
    "id card cards item title карта карты karte carte carta karta kaart kort kart"
)
"""Headings that a card's own cell may hold too, as its type."""

COUNTS = _words(
    "count qty quantity copies duplication duplicates cardcount numberofcopies numberofcards "
    "noofcopies ofcopies ofcards numcopies copiesindeck countindeck howmany количество колво "
    "количествокарт колвокарт копий копии штук шт anzahl menge quantité cantidad quantità"
)
OTHER_COUNTS = _words(
    "ilość ile sztuk szt kopie kopii qté exemplaires stück stückzahl anz exemplare kopien copias "
    "ejemplares cant quantidade qtd qtde copie qtà aantal antal antall määrä lukumäärä kpl počet "
    "kusů darab darabszám mennyiség cantitate količina кількість брой ποσότητα adet kiekis skaits "
    "qnt qnty quant multiplicity itemcount"
)
PERHAPS_COUNTS = _words("amount indeck кол")
"""These mean the count only where nothing else does."""
NUMBERS = _words("number num n число")
OTHER_NUMBERS = _words("nombre nb nbr liczba número # frequency freq")
"""Either kind may be the count, or may number the cards."""
ROW_NUMBERS = NUMBERS + _words("# № no nr lp nº index idx row serial número nummer номер пп")
ONE_IF_BLANK = ("duplication", "@count")
"""The headings of layout tools, which print a card once unless told otherwise."""

CARDS = _words(
    "card cards карта карты карт karte karten carte cartes carta cartas karta karty kart kaarten"
)
DECKS = _words(
    "deck decks deckname pile колода колоды колоде stapel kartenstapel paquet pioche mazo baraja "
    "baralho mazzo talia talii balíček pakli kortlek pakka"
)
LINKS = _words(
    "of in per the total print initial starting to в im pro de d du dans par en por di nel no w "
    "na v"
)
"""The small words of a longer heading, such as `Number of cards in the deck`."""

TAGS = _words(
    "tags tag keywords traits types subtypes теги метки свойства tagi cechy motsclés étiquettes "
    "schlagwörter merkmale etiquetas rasgos tratti"
)
TEXTS = _words(
    "text description desc effect effects rules rule ability abilities flavor flavour story "
    "notes note comment comments art image img icon picture file filename path url текст описание "
    "эффект заметки картинка texte effet effets beschreibung effekt bild texto descripción efecto "
    "imagen descrição efeito imagem testo descrizione effetto immagine opis efekt tekst"
)
"""Of columns that are for people."""
SUITS = _words("suit масть palo naipe seme")
FIGURES = _words(
    "type kind suit colour color rank value cost price points vp level tier rarity faction power "
    "attack strength health тип масть цвет цена стоимость очки уровень сила couleur valeur coût "
    "prix force niveau typ farbe wert kosten punkte stufe tipo palo valor coste costo puntos nivel "
    "naipe cor custo pontos seme colore valore punti kolor wartość koszt punkty poziom"
)
"""Of columns that are about a card, and are neither its name nor its count."""

AKIN = tuple(
    map(
        _words,
        (
            "health hp hitpoints life lives hits wounds hearts здоровье жизни leben pv vida życie",
            "attack atk att damage dmg bite power strength атака урон angriff attaque ataque atak",
            "defence defense def armour armor shield защита броня verteidigung défense obrona",
            "speed spd move movement mov скорость tempo vitesse velocidad szybkość",
            "range rng reach дальность reichweite portée alcance zasięg",
            "kind type category вид тип typ tipo",
            "count qty quantity number copies amount количество anzahl",
            "cost price цена стоимость kosten prix coste koszt",
            "heals heal healing cure restores",
            "uses charges ammo durability",
            "flight flee fleeing fled escape run",
            "skips skip miss missed stun",
            "respins reroll rerolls",
            "absorbs block blocks soak",
            "no not cannot cant never",
            "bonus mod modifier",
        ),
    )
)
"""Words that designers use for one thing. They only ever prompt a question."""

HELPER_TABS = _words(
    "icons icon symbols legend notes readme help instructions settings config defines lookup "
    "summary totals stats statistics analysis calculations print todo ideas playtest playtests "
    "changelog credits иконки значки заметки настройки итоги статистика печать icônes symbole "
    "notizen iconos notas ícones icone ikony notatki"
)
VERSIONS = _words(
    "v ver version rev old new copy backup draft final test archive before after версия старая "
    "новая копия alt neu kopie ancien nouveau copie viejo nuevo copia wersja stara nowa kopia"
)
UNTITLED_TABS = _words(
    "sheet лист tabelle feuil feuille hoja foglio planilha folha arkusz blad list"
)


def is_about(heading: str, words: tuple[str, ...]) -> bool:
    """Whether a heading is one of `words`, or has one among its own."""
    own = (word.rstrip("0123456789") for word in (heading_word(heading), *words_in(heading)))
    return any(word in words for word in own)
