"""Every view that is a figure, in the order of the menus."""

from gui.views.base import Figure
from gui.views.chromosomes import Chromosomes
from gui.views.curves import Convergence, Diversity
from gui.views.landscape import Landscape
from gui.views.loci import Loci

FIGURES: tuple[type[Figure], ...] = (Landscape, Convergence, Chromosomes, Diversity, Loci)
