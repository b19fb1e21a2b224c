"""The colours of every report. Those that meet differ in lightness too, for grey print."""

INK = "#1c2530"
MUTED = "#596573"
GREY = "#aab3bd"
RULE = "#d5dae0"
WASH = "#f1f3f6"
WHITE = "#ffffff"
BLUE = "#1b5a96"
SKY = "#a9c9e8"
MARKED = "#4f9bd9"
"""A bar that stands out. Orange would say that it is a loss."""
BAND = "#d3e4f4"
ORANGE = "#dd7a16"
RUST = "#9c4507"
CREAM = "#fdf0df"

LINES = ((BLUE, "-"), (ORANGE, "--"), (INK, ":"), (MARKED, "-."), (RUST, "--"), (GREY, "-"))
"""A colour and a dash for each curve of a chart."""
RAMPS = {
    "cool": ("#f3f7fc", SKY, "#3f80bd", "#0f3a66"),
    "warm": ("#fffaf2", "#f9cf96", ORANGE, RUST),
}
"""The colour scales, by their evenly spaced stops."""


def ink_on(depth: float) -> str:
    """The colour of text that reads on a colour scale at this depth, from 0 to 1."""
    return WHITE if depth > 0.6 else INK
