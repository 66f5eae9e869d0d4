// The table of the slowest frames, each with its id and the stage that made it slow.
#pragma once

#include "report/table_model.hpp"

namespace clgauge::detail {

Table slow_frame_table(const TestResult& test);

} // namespace clgauge::detail
