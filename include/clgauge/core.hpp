// Everything in clgauge::core, which is header-only and knows no OpenCL.
#pragma once

#include <clgauge/check.hpp>
#include <clgauge/dataset.hpp>
#include <clgauge/instruments/cpu_clock.hpp>
#include <clgauge/instruments/cycle_clock.hpp>
#include <clgauge/instruments/wall_clock.hpp>
#include <clgauge/keep.hpp>
#include <clgauge/profiler.hpp>
#include <clgauge/registry.hpp>
#include <clgauge/statistics.hpp>
