// Trials, searches and standings as JSON, both ways.
#pragma once

#include "results/json_building.hpp"
#include "results/json_reading.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

Json trial_json(const Trial& trial);
Trial trial_of(const StoredJson& json);
Json speed_up_json(const SpeedUp& speed_up);

void add_tuning(Json& json, const TestResult& test);
void read_tuning(const StoredJson& json, TestResult& test);

} // namespace clgauge::detail
