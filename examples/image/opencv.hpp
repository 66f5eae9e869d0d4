// Gives the suite OpenCV's OpenCL operators and its image readers, if it was built with OpenCV.
#pragma once

#include "operators.hpp"

#include <stdexcept>
#include <string>

/// Returns an empty body for an operator that OpenCV lacks. Its HOG is a detector on a fixed grid, unlike ours.
template <typename Operator, typename In, typename Out>
Body opencv(const Operator&, const In&, Out&) {
    return {};
}

#ifdef IMAGE_SUITE_WITH_OPENCV
Body opencv(const CvtColor& op, const Colour& in, Grey& out);
Body opencv(const Histogram& op, const Grey& in, Counts& out);
Body opencv(const Morphology& op, const Grey& in, Grey& out);
Body opencv(const Filter2D& op, const Real& in, Real& out);
Body opencv(const Gaussian& op, const Real& in, Real& out);
Body opencv(const Resize& op, const Grey& in, Grey& out);
Body opencv(const WarpAffine& op, const Real& in, Real& out);

/// Throws if the file is no image that OpenCV reads.
Colour read_image(const std::string& path);
#else
inline Colour read_image(const std::string& path) {
    throw std::runtime_error{"cannot read '" + path + "': this was built without OpenCV. Leave out --image."};
}
#endif
