#include "results/json_reading.hpp"

#include "os/input_file.hpp"
#include "results/stored_secrets.hpp"

#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

constexpr std::size_t size_limit = std::size_t{1} << 30U;
constexpr std::size_t depth_limit = 32;
constexpr std::uint64_t newest_format = 1;

/// A first pass, which checks the syntax and the depth before anything is built, and keeps the order of the tests.
class Survey : public nlohmann::json_sax<StoredJson> {
public:
    Survey(Document& document, std::size_t size) : document_(document), size_(size) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(std::int64_t /*value*/) override { return true; }
    bool number_unsigned(std::uint64_t /*value*/) override { return true; }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
    bool string(std::string& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_array(std::size_t size) override { return start_object(size); }
    bool end_array() override { return end_object(); }

    bool start_object(std::size_t /*size*/) override {
        if (++depth_ > depth_limit) {
            document_.refuse(fmt::format("it is nested over {} deep, which no file of clgauge's is.", depth_limit));
        }
        return true;
    }

    bool end_object() override {
        --depth_;
        return true;
    }

    bool key(std::string& name) override {
        is_in_tests_ = depth_ == 1 ? name == "tests" : is_in_tests_;
        if (depth_ == 2 && is_in_tests_) {
            if (!seen_.insert(name).second) {
                document_.refuse(fmt::format("it holds the test '{}' twice. Join files with 'clgauge merge'.", name));
            }
            document_.test_names.push_back(name);
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const StoredJson::exception& error) override {
        document_.refuse(position > size_ && depth_ > 0
                             ? "it is truncated: it ends in the middle of its JSON. Copy it again, or repeat the run."
                             : fmt::format("it is not JSON in UTF-8 ({:.160}). Name a file that clgauge wrote as JSON.",
                                           cause_of(error)));
    }

private:
    Document& document_;
    std::size_t size_;
    std::size_t depth_ = 0;
    bool is_in_tests_ = false;
    std::set<std::string> seen_;
};

} // namespace

Value value_of(const StoredJson& json) {
    return json.is_boolean()           ? Value{json.get<bool>()}
           : json.is_number_unsigned() ? Value{json.get<std::uint64_t>()}
           : json.is_number_integer()  ? Value{json.get<std::int64_t>()}
           : json.is_number()          ? Value{json.get<double>()}
                                       : Value{json.get<std::string>()};
}

Point::Entries entries_of(const StoredJson& object) {
    Point::Entries entries;
    for (const auto& [name, value] : object.get_ref<const StoredJson::object_t&>()) {
        entries.emplace_back(name, value_of(value));
    }
    return entries;
}

std::string cause_of(const StoredJson::exception& error) {
    const std::string message = error.what();
    return message.substr(message.find("] ") + 2);
}

Document::Document(const std::string& file) : Document(file, read_file(file, size_limit)) {}

Document::Document(std::string name, const std::string& text) : path(std::move(name)) {
    if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
        refuse("it is empty. Repeat the run that should have written it.");
    }
    Survey survey{*this, text.size()};
    StoredJson::sax_parse(text, &survey);
    json = StoredJson::parse(text);
    if (const StoredJson& stated = member(json, "format"); stated.is_number_float() && stated == 1) {
        json["format"] = 1U; // Some programs write every number with a point.
    }
    const StoredJson& format = member(json, "format");
    if (!format.is_null() && (!format.is_number_unsigned() || format == 0) && json.contains("tests")) {
        refuse(fmt::format("its \"format\" is {:.20}, where clgauge writes the number {}. Put that back.",
                           format.dump(), newest_format));
    }
    if (format.is_null() && json.contains("traceEvents")) {
        refuse("it is a trace, which Perfetto opens. Name a file of results.");
    }
    if (!format.is_number_unsigned() || format == 0) {
        refuse(fmt::format("it is {}, not clgauge's. Name a file that clgauge wrote.",
                           json.contains("benchmarks") ? "in Google Benchmark's format" : "another tool's JSON"));
    }
    if (format > newest_format) {
        refuse(fmt::format("it has format {}, which is newer than this clgauge reads ({}). Upgrade clgauge.",
                           format.dump(), newest_format));
    }
    mask_stored_secrets(json, test_names);
}

void Document::refuse(const std::string& cause) const {
    throw Error{fmt::format("cannot read '{}': {}", path, cause)};
}

} // namespace clgauge::detail
