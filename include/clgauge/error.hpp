// The exceptions that clgauge throws.
#pragma once

#include <stdexcept>
#include <string>

namespace clgauge {

class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error(message) {}
};

/// Thrown by the constructor of an instrument that cannot work here.
class Unavailable : public Error {
public:
    explicit Unavailable(const std::string& reason) : Error(reason) {}
};

} // namespace clgauge
