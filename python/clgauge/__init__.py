"""Tells where an OpenCL program's time and energy go.

Import it before the first command queue is made::

    import clgauge

    with clgauge.profile() as p:
        with clgauge.region("step", frame=0):
            ...
    print(p)
"""

from ._measuring import Profile, measure, profile
from ._native import Error
from ._native import version as _version
from ._region import region
from ._results import Measurement, Result, Results, load

__version__ = _version()
__all__ = ["Error", "Measurement", "Profile", "Result", "Results", "load", "measure", "profile", "region"]
