// Implements the operators with our own kernels, which are built with the test's tunables.
#pragma once

#include "operators.hpp"

namespace clgauge {
class Test;
}

Body ours(const clgauge::Test& test, const CvtColor& op, const Colour& in, Grey& out);
Body ours(const clgauge::Test& test, const Histogram& op, const Grey& in, Counts& out);
Body ours(const clgauge::Test& test, const Morphology& op, const Grey& in, Grey& out);
Body ours(const clgauge::Test& test, const Filter2D& op, const Real& in, Real& out);
Body ours(const clgauge::Test& test, const Gaussian& op, const Real& in, Real& out);
Body ours(const clgauge::Test& test, const Resize& op, const Grey& in, Grey& out);
Body ours(const clgauge::Test& test, const WarpAffine& op, const Real& in, Real& out);
Body ours(const clgauge::Test& test, const Hog& op, const Grey& in, Real& out);
