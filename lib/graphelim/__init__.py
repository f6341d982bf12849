"""Exact inference in graphical models, written to be read beside the course's notebooks."""

from .errors import FormatError, GraphElimError, ImpossibleEvidence, TooLarge
from .factor import Factor
from .graphs.orders import find_order
from .graphs.plan import Plan, Step
from .graphs.separation import active_path, markov_blanket, separated
from .graphs.structure import marginalize, moralize
from .graphs.triangulation import (
    chordless_cycle,
    fill_in,
    is_triangulated,
    plan_graph,
    triangulate,
    width,
)
from .inference.elimination import log_partition, posterior
from .inference.enumeration import enumerate_log_partition, enumerate_posterior
from .inference.tracing import Trace, plan, trace
from .model import BayesianNetwork, MarkovNetwork, Model

__all__ = [
    "BayesianNetwork",
    "Factor",
    "FormatError",
    "GraphElimError",
    "ImpossibleEvidence",
    "MarkovNetwork",
    "Model",
    "Plan",
    "Step",
    "TooLarge",
    "Trace",
    "active_path",
    "chordless_cycle",
    "enumerate_log_partition",
    "enumerate_posterior",
    "fill_in",
    "find_order",
    "is_triangulated",
    "log_partition",
    "marginalize",
    "markov_blanket",
    "moralize",
    "plan",
    "plan_graph",
    "posterior",
    "separated",
    "trace",
    "triangulate",
    "width",
]
