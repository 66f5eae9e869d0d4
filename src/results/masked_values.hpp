// Maps the values of parameters and tunables that hold a secret to what results show of them, and back.
#pragma once

#include "results/search_record.hpp"

#include <map>
#include <string>
#include <vector>

namespace clgauge::detail {

class MaskedValues {
public:
    /// Takes all values of one parameter. `listed` are those that the program declares, if it does. Values that differ
    /// only in their secrets are shown as `***`, `***#2` and so on, so that no name depends on a secret.
    void add(const std::string& name, const std::vector<Value>& values, const std::vector<Value>& listed = {});

    bool empty() const { return shown_.empty(); }
    Value shown(const std::string& name, const Value& value) const;
    Parameters shown(Parameters parameters) const;
    Value true_value(const std::string& name, const Value& shown_value) const;
    Parameters true_values(Parameters parameters) const;

    /// Masks the values in a name that `test_name` made.
    std::string shown_test_name(std::string name) const;
    /// Returns the parts of the values that are hidden.
    std::vector<std::string> secrets() const;

private:
    using Values = std::map<std::pair<std::string, std::string>, Value>; ///< A key is a name and a value's text.

    static Value look_up(const Values& values, const std::string& name, const Value& value);

    Values shown_;
    Values true_;
};

} // namespace clgauge::detail
