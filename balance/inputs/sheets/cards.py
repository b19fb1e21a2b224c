"""A sheet, read against the cards that a game has so far."""

from collections.abc import Iterator, Mapping

from balance.core.game import Game
from balance.core.settings import Card, DeckSettings
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.keys import names_of, table_paths
from balance.inputs.names import join_key, listed, near_name, same_name, slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_blank, is_count, is_number
from balance.inputs.sheets.columns import has_repeats, is_like_count, is_numeric, is_serial
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.figures import CardData
from balance.inputs.sheets.listing import LONGEST_NAME, read_listings
from balance.inputs.sheets.making import CardMaker, spellings_of
from balance.inputs.sheets.remarks import name_of
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.unused import (
    Guess,
    Likeness,
    fits,
    guesses,
    only_of_the_new,
    unread_caution,
    would_be_ignored,
)


def card_shape(game: Game) -> Shape:
    if not issubclass(game.settings, DeckSettings):
        if tables := listed(map(join_key, table_paths(Shape(model=game.settings)))):
            raise InputError(
                f"{game.name} has no deck. Lay a sheet over one of its tables with --table "
                f"KEY=FILE, where KEY is one of: {tables}."
            )
        raise InputError(
            f"{game.name} has no deck, so its settings go in a rules file (.toml), not a sheet"
        )
    shape = Shape(model=game.settings).child("cards").entry
    if shape is None or shape.model is None:
        raise InputError(f"{game.name} must declare its cards, as in `cards: dict[str, MyCard]`")
    return shape


class CardSheet:
    """Given a class of cards for `game`, it is the game's own sheet, in which any row is a card."""

    def __init__(
        self,
        path: StrPath,
        game: Game | type[Card],
        cards: Mapping[str, CardData],
        chosen: ChosenColumns | None = None,
        *,
        adding: bool = False,
    ) -> None:
        self.chosen, self.before = chosen or ChosenColumns(), cards
        self.shape = card_shape(game) if isinstance(game, Game) else Shape(model=game)
        self.is_for_own_game = not isinstance(game, Game) or game.prepare is None
        """Whether the game's code may know a card by its name, and not only by its figures."""
        self._has_cards = isinstance(game, Game)
        self._by_name: dict[str, set[str]] = {}
        for key, card in cards.items():
            for name in (key, *names_of(card)):
                self._by_name.setdefault(slug(name), set()).add(key)
        sought = self._sought(game)
        self.listings, self.notes = read_listings(path, sought)
        self.name = name_of(self.listings)
        for listing in self.listings:
            _refuse_possible_counts(listing, sought)
            self._refuse_slips(listing)
        maker = CardMaker(self.listings, self.shape, cards, sought)
        self.cards = maker.cards(adding=adding)
        self.defaults = maker.reader.defaults
        self.figures = maker.figures
        """Those that the sheet gives."""

    @property
    def has_counts(self) -> bool:
        return any(listing.sheet.columns.counts for listing in self.listings)

    def _sought(self, game: Game | type[Card]) -> Sought:
        fields = {name: shape for name, shape in self.shape.fields.items() if name != "name"}
        decks = fields[DECK].words if DECK in fields else []
        decks = decks or [card.get(DECK) for card in self.before.values()]
        published = game.settings.model_fields["deck"].default if isinstance(game, Game) else {}
        counts = published if isinstance(published, dict) else {}
        return Sought(
            self.chosen,
            fields,
            self.known,
            has_cards=isinstance(game, Game),
            unused=frozenset(key for key, count in counts.items() if not count),
            decks=tuple(dict.fromkeys(each for each in decks if isinstance(each, str))),
        )

    def known(self, name: str) -> frozenset[str]:
        """The cards that go by `name`. One's id comes before another's name."""
        if not name or len(name) > LONGEST_NAME:
            return frozenset()
        keys = self._by_name.get(slug(name), set())
        key = same_name(name, sorted(keys))
        if key is not None and not same_name(name, names_of(self.before[key])):
            return frozenset([key])
        return frozenset(keys)

    def _likely_figures(self, listing: Listing) -> list[Guess]:
        """Those that no table gives, and that this one's unread columns look meant for."""
        given = {name for each in self.listings for name in each.sheet.columns.figures}
        unread = {name: shape for name, shape in self.shape.fields.items() if name not in given}
        return guesses(listing, unread, listing.sheet.columns.ignored)

    def _new_cards_with(self, listing: Listing, column: int) -> list[CardRow]:
        entries = listing.entries if self._has_cards else []
        return [e for e in entries if not self.known(e.name) and not is_blank(e.row[column])]

    def _is_a_slip(self, listing: Listing, guess: Guess) -> bool:
        shape, cells = self.shape.fields[guess.figure], listing.cells(guess.column)
        if guess.likeness is Likeness.SPELLING and shape.is_number:
            return all(map(is_number, filter(None, cells)))
        is_all_but_named = guess.likeness >= Likeness.WORDING and fits(cells, shape)
        is_reckoned = shape.is_number or bool in shape.scalars
        return is_all_but_named and is_reckoned and any(self._new_cards_with(listing, guess.column))

    def _is_refused(self, listing: Listing, guess: Guess) -> bool:
        """A sheet with no later figure may be older than them all, and must open as it did."""
        later = set(getattr(self.shape.model, "_later", ()))
        has_numbers = self.shape.fields[guess.figure].is_number
        always = guess.likeness is Likeness.SPELLING and has_numbers and guess.figure not in later
        is_recent = not later.isdisjoint(listing.sheet.columns.figures)
        return (always or is_recent) and self._is_a_slip(listing, guess)

    def _misread(self, listing: Listing, guess: Guess) -> list[CardRow]:
        """A column may be the designer's own, but a new card has no other source of its figures."""
        if self._is_a_slip(listing, guess):
            return [each for each in listing.entries if not is_blank(each.row[guess.column])]
        return self._new_cards_with(listing, guess.column)

    @property
    def cautions(self) -> list[str]:
        return [*self._of_likely_figures(), *self._of_other_columns()]

    def _of_other_columns(self) -> Iterator[str]:
        for listing in self.listings if self._has_cards else []:
            guessed = {each.column for each in self._likely_figures(listing)}
            others = [at for at in listing.sheet.columns.ignored if at not in guessed]
            new = [each for each in listing.entries if not self.known(each.name)]
            if columns := only_of_the_new(listing, others, new):
                yield unread_caution(listing, columns, self.shape.fields)

    def _of_likely_figures(self) -> list[str]:
        return [
            f"{listing.sheet.grid.name}: column {listing.sheet.columns.title(guess.column)} is "
            f"ignored, so {listed(dict.fromkeys(each.label for each in rows), 4)} will not play as "
            f"it says. If it is the figure '{guess.figure}', give it that heading."
            for listing in self.listings
            for guess in self._likely_figures(listing)
            if (rows := self._misread(listing, guess))
        ]

    def _refuse_slips(self, listing: Listing) -> None:
        """Refuses a column or a row that would be passed over for being misspelt."""
        grid, columns = listing.sheet.grid, listing.sheet.columns
        if "count" in columns.figures and not columns.counts:
            raise grid.refusal(
                columns.header,
                f"column {columns.title(columns.figures['count'])} could be the number of copies, "
                "or the card's own field 'count'. Give the number of copies in a column 'copies'.",
            )
        likely = self._likely_figures(listing)
        if any(self._is_refused(listing, guess) for guess in likely):
            raise grid.refusal(columns.header, would_be_ignored(columns, likely, self.shape.fields))
        given = {k for each in self.listings for e in each.entries for k in self.known(e.name)}
        for row in listing.asides:
            name = row[columns.card]
            if name and not name.startswith("#"):
                near = near_name(name, spellings_of(self.before))
                if near and not self.known(near) & given:
                    raise grid.refusal(row, f"'{name}' has no count. Did you mean '{near}'?")


def _refuse_possible_counts(listing: Listing, sought: Sought) -> None:
    """Where cards are hardly repeated, any unread column of numbers may be the counts."""
    columns = listing.sheet.columns
    if columns.counts or (sought.chosen.name and not columns.header.number):
        return
    names = [entry.name for entry in listing.entries]
    has_copies = columns.card is not None and has_repeats(names)
    for column in columns.ignored:
        cells = listing.cells(column)
        is_suspect = not has_copies or is_like_count(columns.header[column])
        is_beside = columns.stands_apart(column) and 2 * sum(map(is_count, cells)) < len(cells)
        if is_suspect and not is_beside and is_numeric(cells) and not is_serial(cells):
            raise listing.sheet.grid.refusal(
                columns.header if columns.header.number else listing.entries[0].row,
                f"no column is called 'count', so each row would be one copy. If column "
                f"{columns.title(column)} has the counts, say so with --count-column; if not, add "
                "a column 'count'.",
            )
