// What `clgauge rails` prints.
#pragma once

#include "os/steady_time.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

struct RailListing {
    struct Row {
        std::string name;
        std::string source;
        std::optional<double> watts;
        std::optional<Nanoseconds> period;
        bool in_total = false;
        std::string device;
        std::string problem;
    };

    std::vector<Row> rows;
    std::optional<double> total_watts;
    std::vector<std::string> total_lacks;
};

std::string rails_table(const RailListing& listing, bool colour);
std::string rails_csv(const RailListing& listing);
std::string rails_json(const RailListing& listing);

} // namespace clgauge::detail
