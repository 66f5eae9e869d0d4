// Reads the entries of Kernel Tuner's caches and of T4 files into one form.
#pragma once

#include "os/stored_json.hpp"
#include "tune/replay/recorded_space.hpp"

namespace clgauge::detail {

struct EntryMeasurement {
    double value = 0;
    std::string unit;
};

struct TunerEntry {
    std::string place;                         ///< A message calls it this, as in "result 3".
    const StoredJson* configuration = nullptr; ///< This object has the parameters, and perhaps more.
    std::optional<RecordedFailure> failure = {};
    std::map<std::string, EntryMeasurement> measurements = {};
};

/// It points into the JSON that it was read from.
struct TunerEntries {
    std::vector<std::string> parameters;
    std::vector<std::string> objectives; ///< The file says that it was tuned for these.
    std::vector<TunerEntry> entries;
};

/// Throws `Error` if the JSON is of another kind, or is damaged.
TunerEntries tuner_entries_of(const std::string& path, const StoredJson& json);

} // namespace clgauge::detail
