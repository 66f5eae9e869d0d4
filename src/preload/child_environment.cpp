// Rewrites LD_PRELOAD, ASAN_OPTIONS and our own variable, in memory that the caller provides.
#include "preload/child_environment.hpp"

#include "os/strings.hpp"

#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::string_view preload_variable = "LD_PRELOAD";
constexpr std::string_view asan_variable = "ASAN_OPTIONS";

std::optional<std::string_view> value_in(std::string_view entry, std::string_view variable) {
    return take_prefix(entry, variable) && take_prefix(entry, "=") ? std::optional{entry} : std::nullopt;
}

/// Removes the first library from a value of LD_PRELOAD.
std::string_view take_library(std::string_view& list) {
    const std::string_view first = list.substr(0, list.find_first_of(" :"));
    list.remove_prefix(std::min(list.size(), first.size() + 1));
    return first;
}

/// Writes entries one after another. The parts of a value are joined by colons.
class EntryWriter {
public:
    explicit EntryWriter(char* room) : next_(room) {}

    void begin(std::string_view variable) {
        entry_ = next_;
        next_ += variable.copy(next_, variable.size());
        *next_++ = '=';
        value_ = next_;
    }

    void add(std::string_view part) {
        if (!part.empty() && has_value()) {
            *next_++ = ':';
        }
        next_ += part.copy(next_, part.size());
    }

    bool has_value() const { return next_ != value_; }

    char* end() {
        *next_++ = '\0';
        return entry_;
    }

private:
    char* next_;
    char* entry_ = nullptr;
    char* value_ = nullptr;
};

} // namespace

ChildEnvironment::ChildEnvironment(char* const* given, const ToolFile& library, const char* address)
    : given_(given), library_(library), address_(address) {
    const char* const path = library.find(R_OK);
    library_path_ = path != nullptr ? path : "";
    // Of two entries with one name, the loader too takes the last.
    for (; given != nullptr && given[count_] != nullptr; ++count_) {
        given_preload_ = value_in(given[count_], preload_variable).value_or(given_preload_);
        given_address_ = value_in(given[count_], Roster::variable).value_or(given_address_);
        given_asan_options_ = value_in(given[count_], asan_variable).value_or(given_asan_options_);
    }
}

bool ChildEnvironment::is_ours(std::string_view library) const {
    return library == library_.path.data() || library == library_.descriptor_path.data();
}

bool ChildEnvironment::needs_repair() const {
    std::string_view libraries = given_preload_;
    return !has_library() || take_library(libraries) != library_path_ || given_address_ != address_ ||
           given_asan_options_.find(Roster::asan_option) == std::string_view::npos;
}

std::size_t ChildEnvironment::room() const {
    constexpr std::size_t fixed_text = 128; // This holds the three names, our option, and the separators.
    return (count_ + own_entries + 1) * sizeof(char*) + fixed_text + library_path_.size() + address_.size() +
           given_preload_.size() + given_asan_options_.size();
}

char* const* ChildEnvironment::repair(void* room) const {
    char** const entries = static_cast<char**>(room);
    char** next = entries;
    EntryWriter writer{reinterpret_cast<char*>(entries + count_ + own_entries + 1)};

    writer.begin(Roster::variable);
    writer.add(address_);
    *next++ = writer.end();

    writer.begin(asan_variable);
    writer.add(given_asan_options_.find(Roster::asan_option) == std::string_view::npos ? Roster::asan_option : "");
    writer.add(given_asan_options_);
    *next++ = writer.end();

    writer.begin(preload_variable);
    writer.add(library_path_);
    for (std::string_view rest = given_preload_; !rest.empty();) {
        const std::string_view library = take_library(rest);
        writer.add(is_ours(library) ? "" : library);
    }
    if (writer.has_value()) {
        *next++ = writer.end();
    }

    *std::copy_if(given_, given_ + count_, next, [](const char* entry) {
        return !value_in(entry, preload_variable) && !value_in(entry, Roster::variable) &&
               !value_in(entry, asan_variable);
    }) = nullptr;
    return entries;
}

} // namespace clgauge::detail
