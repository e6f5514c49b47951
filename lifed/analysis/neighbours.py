"""Where a cell's eight neighbours are."""

from types import MappingProxyType

# By its direction, a neighbour's row and column in the 3 × 3 block around the cell.
PLACE_IN_BLOCK = MappingProxyType(
    {
        "NW": (0, 0),
        "N": (0, 1),
        "NE": (0, 2),
        "W": (1, 0),
        "E": (1, 2),
        "SW": (2, 0),
        "S": (2, 1),
        "SE": (2, 2),
    }
)
