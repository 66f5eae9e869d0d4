// Defines the C functions that the Python package calls through ctypes. python/clgauge/_native.py declares them too.
//
// A function that fails returns false or null. Its message, or else its text, is then the thread's `answer`.
#include "compare/comparison_json.hpp"
#include "os/input_file.hpp"
#include "python/late_capture.hpp"
#include "python/measuring.hpp"
#include "python/notebook.hpp"
#include "report/comparison/comparison_reporter.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/stored_results.hpp"
#include "results/json_building.hpp"
#include "results/json_reading.hpp"
#include "results/merge.hpp"

#include <clgauge/region.hpp>

#include <fstream>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

using Texts = const char* const*; ///< The last is null.

thread_local std::string answer;

std::vector<std::string> listed(Texts texts) {
    std::vector<std::string> list;
    for (; *texts != nullptr; ++texts) {
        list.emplace_back(*texts);
    }
    return list;
}

/// `work` returns the answer.
template <typename Work>
bool answering(Work work) {
    try {
        answer = work();
        return true;
    } catch (const PythonRaised&) {
        answer.clear();
    } catch (const std::exception& error) {
        answer = error.what();
    }
    return false;
}

std::map<Address, Address>& stand_ins() {
    static auto* const captured = new std::map<Address, Address>{capture_process()};
    return *captured;
}

bool is_trace(const std::string& path) {
    std::array<char, 64> start{};
    std::ifstream{path}.read(start.data(), start.size() - 1);
    return std::string_view{start.data()}.find("\"traceEvents\"") != std::string_view::npos;
}

/// Returns the file as this version would write it.
std::string current_text_of(const Document& document) {
    if (document.json.contains("comparison")) {
        return comparison_json(comparison_of(document));
    }
    const bool is_of_search = member(document.json, "presets").is_array() || member(document.json, "trials").is_array();
    return is_of_search ? document.json.dump() : document_of(results_of(document));
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* clgauge_py_answer() {
    return answer.c_str();
}

const char* clgauge_py_version() {
    return CLGAUGE_VERSION;
}

/// Returns whether functions of OpenCL may have been looked up before, in which case `clgauge_py_capture` is needed.
bool clgauge_py_attach() {
    return !stand_ins().empty();
}

/// Leads a pointer to a function through the hooks, if it is OpenCL's.
void clgauge_py_capture(Address* pointer) {
    if (const auto found = stand_ins().find(*pointer); found != stand_ins().end()) {
        *pointer = found->second;
    }
}

const std::atomic<std::uint32_t>* clgauge_py_listeners() {
    return &region_listeners;
}

Region* clgauge_py_begin_region(const char* name, std::size_t size, std::uint64_t frame) {
    return new Region{std::string_view{name, size}, frame};
}

void clgauge_py_end_region(Region* region) {
    delete region;
}

/// The profile is not returned, since Ctrl-C could make Python drop it.
bool clgauge_py_start_profile(const char* name, Texts flags, PythonProfile** started) {
    return answering([&] { return *started = new PythonProfile{name, listed(flags)}, ""; });
}

bool clgauge_py_stop_profile(PythonProfile* profile, const char* error) {
    return answering([&] { return profile->stop(error), ""; });
}

/// Frees the profile. The answer is its document, which is empty if it could not be stopped.
void clgauge_py_take_profile(PythonProfile* profile) {
    const std::unique_ptr<PythonProfile> taken{profile};
    answer = taken->document();
}

/// It is called with the GIL, and leaves an exception of the callables set.
bool clgauge_py_measure(const char* name, Texts flags, _object* set_up, _object* body, bool is_listed) {
    Interpreter python;
    const bool has_worked =
        answering([&] { return measure_callable(python, name, listed(flags), set_up, body, is_listed); });
    python.hold();
    return has_worked;
}

/// The answer is a JSON list with the path and the text of each file at that place.
bool clgauge_py_load(const char* place) {
    return answering([&] {
        Json files = Json::array();
        for (const std::string& path : files_at(place, ".json")) {
            if (path == place || !is_trace(path)) {
                files.push_back(Json::array({path, current_text_of(Document{path})}));
            }
        }
        return dump(files);
    });
}

bool clgauge_py_draw(const char* text, bool as_html) {
    return answering([&] {
        const Document document{"the result", text};
        if (document.json.contains("comparison")) {
            const std::string table = comparison_table(comparison_of(document), false);
            return as_html ? preformatted_html(table) : table;
        }
        std::string drawn;
        for (const TestResult& test : results_of(document).tests) {
            drawn += as_html ? notebook_html(test) : table_of(test, {});
        }
        return drawn;
    });
}

/// Writes documents as `clgauge merge` would, into one file. `format` is among `format_names`.
bool clgauge_py_save(Texts documents, const char* format, const char* path) {
    return answering([&] {
        WriteOptions write;
        write.log_format = Format::none;
        write.paths[enumerator<Format>(format_names, format)] = path;
        MergeParts parts;
        for (const std::string& text : listed(documents)) {
            const Document document{"the result", text};
            if (document.json.contains("comparison") && documents[1] == nullptr) {
                ComparisonReporter{write}.write(comparison_of(document));
                return "";
            }
            parts.emplace_back(document.path, results_of(document));
        }
        if (parts.empty()) {
            throw Error{"there is no result to save"};
        }
        const Results results = parts.size() == 1 ? parts.front().second : merge_results(std::move(parts)).results;
        return write_results(results, write) != exit_code::bad_usage
                   ? ""
                   : throw Error{"the file could not be written; the cause is on stderr"};
    });
}

/// These three write the files of a pytest session, which the flags and the variables name.
ResultFiles* clgauge_py_open_files(Texts flags) {
    ResultFiles* files = nullptr;
    answering([&] {
        return files = new ResultFiles{parse_flags(ProgramKind::tests, joined({"clgauge"}, listed(flags)))}, "";
    });
    return files;
}

bool clgauge_py_add_to_files(ResultFiles* files, const char* test) {
    return answering([&] { return files->add(from_json_line(test)), ""; });
}

bool clgauge_py_close_files(ResultFiles* files, bool complete) {
    const std::unique_ptr<ResultFiles> taken{files};
    return answering([&] { return taken->finish(complete), ""; });
}

} // extern "C"
#pragma GCC visibility pop
