// Measurements by key, beside what could not be measured and why.
#pragma once

#include <clgauge/detail/spelling.hpp>
#include <clgauge/measurement.hpp>

namespace clgauge {

struct Unmeasured {
    std::uint64_t count = 0;
    std::string reason;
    Subject subject = Subject::other; ///< what its samples would have been of, where a writer needs to know
};

class MeasurementsMap {
public:
    using Entries = std::map<std::string, Measurement, std::less<>>;
    using Gaps = std::map<std::string, Unmeasured, std::less<>>;

    MeasurementsMap() = default;
    CLGAUGE_DETAIL_LAZY
    MeasurementsMap(std::initializer_list<Entries::value_type> entries) {
        for (const auto& [key, measurement] : entries) {
            add(key, measurement);
        }
    }

    /// Appends to what the key already holds.
    CLGAUGE_DETAIL_LAZY
    void add(const std::string& key, Measurement measurement) {
        if (measurement.count() == 0) {
            unmeasured(key, "the value is not a finite number");
        } else if (const auto found = entries_.find(key); found != entries_.end()) {
            found->second.merge(measurement);
        } else {
            entries_.emplace(key, std::move(measurement));
        }
    }

    /// Records that `count` samples of the key are missing.
    CLGAUGE_DETAIL_LAZY
    void unmeasured(const std::string& key, const std::string& reason, std::uint64_t count = 1,
                    Subject subject = Subject::other) {
        Unmeasured& gap = gaps_[key];
        gap.count += count;
        gap.subject = subject != Subject::other ? subject : gap.subject;
        if (gap.reason.size() < reason_limit && gap.reason.find(reason) == std::string::npos) {
            gap.reason += (gap.reason.empty() ? "" : "; ") + reason;
        }
    }

    CLGAUGE_DETAIL_LAZY
    void note(const std::string& text) {
        if (notes_.size() < note_limit && std::find(notes_.begin(), notes_.end(), text) == notes_.end()) {
            notes_.push_back(text);
        }
    }

    CLGAUGE_DETAIL_LAZY
    void merge(const MeasurementsMap& other, const std::string& key_prefix = {}) {
        for (const auto& [key, measurement] : other.entries_) {
            add(key_prefix + key, measurement);
        }
        for (const auto& [key, gap] : other.gaps_) {
            unmeasured(key_prefix + key, gap.reason, gap.count, gap.subject);
        }
        for (const std::string& text : other.notes_) {
            note(text);
        }
    }

    /// Returns null if the key has no sample.
    CLGAUGE_DETAIL_LAZY
    const Measurement* find(std::string_view key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : &found->second;
    }

    /// Returns the first measurement of that subject that is not a part of another, or null.
    const Measurement* first_of(Subject subject) const {
        for (const auto& [key, measurement] : entries_) {
            if (measurement.details().subject == subject && measurement.details().variant.empty()) {
                return &measurement;
            }
        }
        return nullptr;
    }

    /// Throws `Error` with the reason why the key is unmeasured, or with the nearest key.
    CLGAUGE_DETAIL_LAZY
    const Measurement& at(std::string_view key) const {
        if (const Measurement* found = find(key)) {
            return *found;
        }
        if (const auto gap = gaps_.find(key); gap != gaps_.end()) {
            throw Error{"'" + gap->first + "' is unmeasured: " + gap->second.reason};
        }
        const std::string id{key.substr(0, key.find('/') + 1)}; // It is empty if there is no '/'.
        bool has_instrument = id.empty();
        std::vector<std::string> keys;
        for (const auto& entry : entries_) {
            keys.push_back(entry.first);
            has_instrument = has_instrument || detail::lower_case(entry.first).rfind(detail::lower_case(id), 0) == 0;
        }
        throw Error{"no measurement '" + std::string{key} + "'." +
                    (has_instrument
                         ? detail::did_you_mean(key, keys)
                         : " No key begins with '" + id + "', so add that instrument, as with --instruments.")};
    }

    Entries::const_iterator begin() const { return entries_.begin(); }
    Entries::const_iterator end() const { return entries_.end(); }
    std::size_t size() const { return entries_.size(); }
    bool empty() const { return entries_.empty(); }
    const Gaps& unmeasured() const { return gaps_; }
    const std::vector<std::string>& notes() const { return notes_; }

private:
    // An instrument that says something new in each iteration must not grow the map without end.
    static constexpr std::size_t note_limit = 100;
    static constexpr std::size_t reason_limit = 1000;

    Entries entries_;
    Gaps gaps_;
    std::vector<std::string> notes_;
};

namespace detail {

/// Returns the map with what `change` makes of each measurement, which may be nothing.
template <typename Change>
MeasurementsMap transformed(const MeasurementsMap& map, Change change) {
    MeasurementsMap changed;
    for (const auto& [key, measurement] : map) {
        if (std::optional<Measurement> kept = change(measurement)) {
            changed.add(key, std::move(*kept));
        }
    }
    for (const auto& [key, gap] : map.unmeasured()) {
        changed.unmeasured(key, gap.reason, gap.count, gap.subject);
    }
    for (const std::string& text : map.notes()) {
        changed.note(text);
    }
    return changed;
}

} // namespace detail
} // namespace clgauge
