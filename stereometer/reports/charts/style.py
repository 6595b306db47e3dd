"""The charts' colours and sizes. page.css has the same for the rest of a page."""

from itertools import cycle

from stereometer.records.axes import AXES

INK = "#1d2125"
MUTED = "#5f666d"
FAINT = "#a9aeb3"
RULE = "#e2e0db"
WASH = "#f6f4ef"
POINT = "#27465f"
ALERT = "#a8145a"
BANNER = "#ffe9a8"
# Okabe and Ito's colours, which the colour-blind can tell apart, without the pale yellow.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")

# So that no chart tells the axes apart by colour alone.
AXIS_MARKERS = dict(zip(AXES, cycle("os^")))
AXIS_DASHES = dict(zip(AXES, cycle([(), (5.4, 2.2), (1.8, 1.8)])))

# In CSS pixels. A narrow chart fits a phone unscaled, and three of them fit a wide page.
NARROW = 340
WIDE = 900
