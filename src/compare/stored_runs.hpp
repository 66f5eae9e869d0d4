// Turns the files of two sides into evidence, in which no run counts twice and none passes for whole that is not.
#pragma once

#include "compare/programs.hpp"

namespace clgauge::detail {

class StoredRuns {
public:
    explicit StoredRuns(Evidence& evidence) : evidence_(evidence) {}

    /// Give it the old side's files first. Throws `Error` past the limit of runs.
    void add(Side side, const std::string& path, Results results);

    /// Completes the evidence, and returns notes on the files. Throws `Error` past the limit of runs.
    std::vector<std::string> finish();

private:
    struct SideFiles {
        std::set<std::size_t> fingerprints;
        std::optional<std::string> copy;
        std::set<std::string> complete; ///< Both of these hold commands, and `incomplete` has a path for each.
        std::map<std::string, std::string> incomplete;
        std::set<std::uint64_t> shards;
        std::uint64_t shard_count = 0;
        std::vector<std::vector<TestResult>> programs; ///< These wait until both sides' programs are known.
    };

    bool lacks_shard() const;

    Evidence& evidence_;
    ProgramMatcher matcher_;
    std::array<SideFiles, 2> sides_;
};

} // namespace clgauge::detail
