"""Exact inference in graphical models, written to be read beside the course's notebooks."""

from .errors import FormatError, GraphElimError, ImpossibleEvidence, TooLarge
from .factor import Factor
from .formats import read_evidence, read_graph, read_model, write_model
from .graphs.census import all_dags, independences
from .graphs.grouping import junction_tree
from .graphs.orders import find_order
from .graphs.plan import Plan, Step
from .graphs.separation import active_path, markov_blanket, separated
from .graphs.structure import marginalize, moralize
from .graphs.treewidth import Treewidth, treewidth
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
from .inference.junction import marginals
from .inference.maximization import Explanation, most_probable
from .inference.sampling import sample
from .inference.tracing import Trace, plan, trace
from .model import BayesianNetwork, MarkovNetwork, Model
from .rows import conditional

__all__ = [
    "BayesianNetwork",
    "Explanation",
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
    "Treewidth",
    "active_path",
    "all_dags",
    "chordless_cycle",
    "conditional",
    "enumerate_log_partition",
    "enumerate_posterior",
    "fill_in",
    "find_order",
    "independences",
    "is_triangulated",
    "junction_tree",
    "log_partition",
    "marginalize",
    "marginals",
    "markov_blanket",
    "moralize",
    "most_probable",
    "plan",
    "plan_graph",
    "posterior",
    "read_evidence",
    "read_graph",
    "read_model",
    "sample",
    "separated",
    "trace",
    "treewidth",
    "triangulate",
    "width",
    "write_model",
]
