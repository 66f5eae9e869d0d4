// Does the loop's work, on the CPU or through OpenCL.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

struct Vectors {
    explicit Vectors(std::size_t size) : a(size), b(size), sum(size) {}

    /// Each iteration has another answer, so that a stale one fails.
    void fill(std::size_t iteration);
    bool has_answer(std::size_t iteration) const;

    std::vector<int> a;
    std::vector<int> b;
    std::vector<int> sum;
};

/// Each call of the result fills `vectors.sum` before it returns.
std::function<void()> vadd_on_cpu(Vectors& vectors);
std::function<void()> vadd_on_opencl(Vectors& vectors);
