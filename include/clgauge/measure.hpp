// Measures from inside a Catch2 or GoogleTest test.
#pragma once

#include <clgauge/detail/function_ref.hpp>
#include <clgauge/measurements_map.hpp>

namespace clgauge {

/// Measures as `Test::measure` does, and records the result as `<test>/<name>`.
/// Throws `Error` if the driver rejects a command.
MeasurementsMap measure(const std::string& name, detail::FunctionRef body);
MeasurementsMap measure(const std::string& name, detail::FunctionRef set_up, detail::FunctionRef body);

} // namespace clgauge
