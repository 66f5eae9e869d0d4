// Implements the operators in plain C++, which defines the right answer. Each output must already have its size.
#pragma once

#include "operators.hpp"

void compute(const CvtColor& op, const Colour& in, Grey& out);
void compute(const Histogram& op, const Grey& in, Counts& out);
void compute(const Morphology& op, const Grey& in, Grey& out);
void compute(const Filter2D& op, const Real& in, Real& out);
void compute(const Gaussian& op, const Real& in, Real& out);
void compute(const Resize& op, const Grey& in, Grey& out);
void compute(const WarpAffine& op, const Real& in, Real& out);
void compute(const Hog& op, const Grey& in, Real& out);
