// Makes the image that the operators are run on, in each form that they take.
#pragma once

#include "image.hpp"

#include <tuple>

using Input = std::tuple<Colour, Grey, Real>;

/// Repeats or crops `picture` to the size. If it is empty, one is made from the seed.
Input make_input(const Colour& picture, Size size, std::uint64_t seed);
