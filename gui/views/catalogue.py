"""Every view, in the order of the menus."""

from gui.views.base import Figure, View
from gui.views.chromosomes import Chromosomes
from gui.views.convergence import Convergence
from gui.views.curves import Diversity
from gui.views.diagnoses import Diagnoses
from gui.views.founders import Founders
from gui.views.inspector import Inspector
from gui.views.landscape import Landscape
from gui.views.lineage import Lineage
from gui.views.loci import Loci
from gui.views.methods import Cycle, IslandsView, RatesView
from gui.views.running.findings import Findings
from gui.views.running.fitting import HeartRate, Residuals
from gui.views.running.planning import PlanView
from gui.views.schema_lab import SchemaLab
from gui.views.steps.stepper import Stepper
from gui.views.surface import Surface
from gui.views.trees.classes import Confusion, Regions
from gui.views.trees.fit import Fit
from gui.views.trees.growth import Errors, Sizes
from gui.views.trees.programs import Trail, TruthTable
from gui.views.trees.tree import Model, TreeView

VIEWS: tuple[type[View], ...] = (
    *(Landscape, Convergence, Chromosomes, Diversity, Loci, Inspector, Diagnoses),
    *(Lineage, Founders, SchemaLab, Stepper, Surface, RatesView, IslandsView, Cycle),
    *(TreeView, Fit, Regions, Confusion, TruthTable, Trail, Model, Errors, Sizes),
    *(HeartRate, PlanView, Findings, Residuals),
)
# The figures that are saved together. A step means little without the ones around it.
OF_A_RUN = tuple(kind for kind in VIEWS if issubclass(kind, Figure) and kind is not Stepper)
