"""The errors that graphelim raises on purpose."""


class GraphElimError(ValueError):
    """The input cannot be used. The message says why."""


class ImpossibleEvidence(GraphElimError):
    """The evidence has probability zero, so nothing can be conditioned on it."""


class TooLarge(GraphElimError):
    """The work would pass a limit on memory or size. Nothing was allocated."""


class FormatError(GraphElimError):
    """A file cannot be read, or a model cannot be written, in the format asked for."""
