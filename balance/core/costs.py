"""Which of a card's figures is its cost."""

from balance.core.settings import DeckSettings

COST_WORDS = (
    "cost costs price mana цена стоимость coût prix kosten preis coste costo precio custo "
    "koszt cena"
).split()


def cost_field(settings: DeckSettings) -> str:
    """The number called `cost` or the like, or else the only one called such as `gold_cost`."""
    cards = list(settings.cards.values())
    fields = getattr(type(cards[0]), "model_fields", ()) if cards else ()
    numbers = [name for name in fields if any(_is_number(getattr(each, name)) for each in cards)]
    for word in COST_WORDS:
        if word in numbers:
            return word
    found = [name for name in numbers if not set(name.split("_")).isdisjoint(COST_WORDS)]
    return found[0] if len(found) == 1 else ""


def costs_of(settings: DeckSettings) -> dict[str, float]:
    """By id, for the cards that have one."""
    name = cost_field(settings)
    costs = {key: getattr(card, name, None) for key, card in settings.cards.items()}
    return {key: cost for key, cost in costs.items() if cost is not None and _is_number(cost)}


def _is_number(value: object) -> bool:
    return type(value) in (int, float)
