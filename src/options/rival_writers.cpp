// Rivals are the other ranks of a job, the other tests of a CTest run, and whatever else runs at the same time.
#include "options/rival_writers.hpp"

#include "options/flags.hpp"
#include "options/shard_launcher.hpp"
#include "os/file_claim.hpp"
#include "os/process_table.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "report/own_files.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::uint64_t rank_or_zero() {
    try {
        return launcher_rank().within_job;
    } catch (const Error&) {
        return 0; // Only a flag that asks for the rank fails on a launcher's odd variable.
    }
}

bool holds_number(std::string_view text, std::uint64_t number) {
    constexpr std::string_view digits = "0123456789";
    for (std::size_t start = text.find_first_of(digits); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_not_of(digits, start);
        if (parse_exactly<std::uint64_t>(text.substr(start, end - start)) == number) {
            return true;
        }
        start = text.find_first_of(digits, end);
    }
    return false;
}

/// A script or the program may have put the rank into the name of the file, or of its folder.
bool is_named_for_rank(const std::string& path, std::uint64_t rank, const Options& options) {
    const std::filesystem::path whole = resolved_path(path);
    return std::find(options.own_paths.begin(), options.own_paths.end(), path) != options.own_paths.end() ||
           holds_number(whole.filename().native(), rank) || holds_number(whole.parent_path().filename().native(), rank);
}

/// CTest's tests need not overlap, so no lock would tell. One that wrote the file did so after CTest began.
bool is_from_earlier_ctest_test(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code no_file;
    if (fs::file_size(path, no_file) == 0 || no_file) {
        return false;
    }
    const std::optional<LiveProcess> parent = live_process(getppid());
    return parent && parent->short_name == "ctest" &&
           fs::last_write_time(path, no_file) + parent->age() >= fs::file_time_type::clock::now();
}

void find_own_path(std::string& path, Format format, Options& options) {
    if (!is_replaced_when_written(path)) {
        return;
    }
    const std::string wanted = path;
    const auto claim = [&] {
        options.claims.push_back(claim_file(path));
        return options.claims.back() != nullptr;
    };
    const std::uint64_t rank = rank_or_zero();
    const bool is_of_all_ranks = rank != 0 && !is_named_for_rank(path, rank, options);
    if (!is_of_all_ranks && claim() && !is_from_earlier_ctest_test(path)) {
        return;
    }
    // A rank replaces its file of the last run. A process id may come again, in another container for one.
    const std::string tag = is_of_all_ranks ? fmt::format("rank{}", rank) : fmt::format("pid{}", getpid());
    const auto is_free = [&] {
        std::error_code ignored;
        return is_of_all_ranks ? is_empty_or_ours(path, format) : !std::filesystem::exists(path, ignored);
    };
    path = path_with_tag(wanted, tag);
    for (unsigned number = 2; !claim() || !is_free(); ++number) {
        options.claims.pop_back();
        path = path_with_tag(wanted, fmt::format("{}-{}", tag, number));
    }
    print_warnings(options, {fmt::format("{} '{}', so this one writes '{}'. Put {} in the name, or use --results-dir.",
                                         is_of_all_ranks ? "every rank is told to write" : "another process writes",
                                         wanted, path, is_of_all_ranks ? "%r" : "%p")});
}

} // namespace

void avoid_rival_writers(Options& options) {
    if (environment_variable(results_variable)) {
        return; // `ab` and `tune` run a command many times, and collect its results in a folder of their own.
    }
    WriteOptions& write = options.write;
    for (auto& [format, path] : write.paths) {
        find_own_path(path, format, options);
    }
    if (write.log_format != Format::none) {
        find_own_path(write.log_file, write.log_format, options);
    }
    find_own_path(write.trace.path, Format::none, options);
}

} // namespace clgauge::detail
