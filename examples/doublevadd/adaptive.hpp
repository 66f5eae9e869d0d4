// Holds several versions of one job, of which the user or a measurement chooses one.
#pragma once

#include "meter.hpp"
#include "picker.hpp"

class Adaptive {
public:
    struct Version {
        std::string name;
        std::function<void()> run;
    };

    /// A measurement takes `stint` iterations. All versions are tried again after `retry` stints.
    Adaptive(std::string name, std::vector<Version> versions, Meter meter, std::size_t stint, std::size_t retry);

    /// Takes a version's name, or "auto". Throws `std::invalid_argument` for anything else.
    void use(const std::string& choice);

    /// Runs one version as the frame `iteration`, and returns its name.
    const std::string& run(std::size_t iteration);

private:
    void finish_stint();

    std::string name_;
    std::vector<Version> versions_;
    Meter meter_;
    std::size_t stint_;
    std::size_t retry_;
    std::variant<std::size_t, Picker> choice_;
};
