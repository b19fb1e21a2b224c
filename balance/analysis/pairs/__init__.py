"""Whether two cards, or two figures, do more or less together than their sum."""
