// All of clgauge but the helpers in <clgauge/opencl.hpp>.
#pragma once

#include <clgauge/case.hpp>
#include <clgauge/core.hpp>
#include <clgauge/framework.hpp>
#include <clgauge/instruments/opencl_calls.hpp>
#include <clgauge/instruments/opencl_clock.hpp>
#include <clgauge/instruments/opencl_memory_usage.hpp>
#include <clgauge/instruments/pmu.hpp>
#include <clgauge/instruments/power_meter.hpp>
#include <clgauge/instruments/region_timer.hpp>
#include <clgauge/measure.hpp>
#include <clgauge/presets.hpp>
#include <clgauge/queues.hpp>
#include <clgauge/region.hpp>
#include <clgauge/session.hpp>
