// Holds the programs that were built, as they were read out of ledgers.
#pragma once

#include "os/stable_hash.hpp"
#include "record/handle_hash.hpp"
#include "record/program_layout.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clgauge::detail {

/// A program is known by the hash of its code, and by its build options.
using ProgramKey = std::pair<std::uint64_t, std::string>;

inline std::uint64_t program_id(const ProgramKey& key) {
    return hash_combine(key.first, StableHash{}.add(key.second).value());
}

/// Its members are as in `ledger::Program`.
struct ProgramFacts {
    ProgramOrigin origin = ProgramOrigin::unknown;
    std::uint64_t turn = UINT64_MAX;
    std::set<std::uint64_t> binaries;
    std::set<std::string> kernels;
    std::set<std::uint64_t> parts;
    std::shared_ptr<const std::string> code;
    std::optional<std::string> log;
    ledger::BuildTime built;
    ledger::BuildTime failed;
    std::array<std::map<Site, std::uint64_t, ByPlace>, 2> sites; ///< The second counts the builds that failed.

    void add(const ProgramFacts& more) {
        if (more.origin < origin || (more.origin == origin && code == nullptr)) {
            origin = more.origin;
            code = more.code;
        }
        if (more.log && (!log || (failed.count == 0 && more.failed.count != 0))) {
            log = more.log;
        }
        turn = std::min(turn, more.turn);
        binaries.insert(more.binaries.begin(), more.binaries.end());
        kernels.insert(more.kernels.begin(), more.kernels.end());
        parts.insert(more.parts.begin(), more.parts.end());
        built.add(more.built);
        failed.add(more.failed);
        for (std::size_t i = 0; i < sites.size(); ++i) {
            for (const auto& [site, count] : more.sites[i]) {
                sites[i][site] += count;
            }
        }
    }
};

/// Holds the programs of all processes of a run. The first is `program 1`.
struct ProgramList {
    std::vector<std::pair<ProgramKey, ProgramFacts>> programs;
    std::map<std::uint64_t, std::size_t> numbers; ///< By `program_id`. A binary has the number of its source.
    bool is_cut = false;                          ///< There was no room to tell all programs apart.

    std::size_t number_of(const ProgramKey& key) const { return numbers.at(program_id(key)); }
};

/// Holds the builds of one process, or of several.
struct ProgramBuilds {
    std::map<ProgramKey, ProgramFacts> programs;
    std::optional<ProgramFacts> rest;        ///< It sums up those that there was no room for.
    std::shared_ptr<const ProgramList> list; ///< It is set only where a whole program was measured.

    void add(const ProgramBuilds& more) {
        const auto add_to_rest = [&](const ProgramFacts& facts) {
            (rest ? *rest : rest.emplace()).built.add(facts.built);
            rest->failed.add(facts.failed);
        };
        for (const auto& [key, facts] : more.programs) {
            const bool has_room = programs.size() < ledger::Program::most || programs.count(key) != 0;
            has_room ? programs[key].add(facts) : add_to_rest(facts);
        }
        if (more.rest) {
            add_to_rest(*more.rest);
        }
        list = more.list;
    }
};

} // namespace clgauge::detail
