// Tables of parameter values: a case runs once for each row.
#pragma once

#include <clgauge/detail/lazy.hpp>
#include <clgauge/value.hpp>

#include <algorithm>
#include <vector>

namespace clgauge {
namespace detail {

inline constexpr std::size_t most_rows = 100'000;

struct DatasetProblem {
    std::string text;
};

inline DatasetProblem too_many_rows() {
    return {"the dataset has over " + std::to_string(most_rows) + " rows, which is the limit"};
}

} // namespace detail

/// Datasets are built while cases register, where nothing may throw. One that is wrong carries a `problem` instead,
/// which the Framework reports before it runs anything.
class Dataset {
public:
    using Row = std::vector<Value>;
    static constexpr std::size_t row_limit = detail::most_rows;

    /// Makes a dataset with no parameters and one row, as for a case that runs once.
    Dataset() : rows_(1) {}

    CLGAUGE_DETAIL_LAZY
    Dataset(std::vector<std::string> names, std::vector<Row> rows) : names_(std::move(names)), rows_(std::move(rows)) {
        for (const std::string& name : names_) {
            if (name.empty() || std::count(names_.begin(), names_.end(), name) > 1) {
                problem_ = "the parameter name '" + name + "' is empty or used twice";
            }
        }
        for (const Row& row : rows_) {
            if (row.size() != names_.size()) {
                problem_ = "a row does not have one value for each parameter";
            }
        }
        if (rows_.size() > row_limit) {
            *this = Dataset{detail::too_many_rows()};
        }
    }

    explicit Dataset(detail::DatasetProblem problem) : problem_(std::move(problem.text)) {}

    const std::vector<std::string>& names() const { return names_; }
    const std::vector<Row>& rows() const { return rows_; }
    std::size_t size() const { return rows_.size(); }

    /// Returns what is wrong with the dataset, or an empty text.
    const std::string& problem() const { return problem_; }

private:
    std::vector<std::string> names_;
    std::vector<Row> rows_;
    std::string problem_;
};

namespace detail {

template <typename T>
std::vector<T> joined(std::vector<T> front, const std::vector<T>& back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
}

/// The cast is for libc++, whose `std::vector<bool>` gives a proxy even when it is const.
template <typename T>
std::vector<Value> as_values(const std::vector<T>& list) {
    std::vector<Value> all;
    all.reserve(list.size());
    for (const auto& item : list) {
        all.emplace_back(static_cast<const T&>(item));
    }
    return all;
}

inline const Dataset* first_with_problem(const Dataset& a, const Dataset& b) {
    return !a.problem().empty() ? &a : !b.problem().empty() ? &b : nullptr;
}

} // namespace detail

CLGAUGE_DETAIL_LAZY
Dataset values(std::string name, const std::vector<Value>& list) {
    std::vector<Dataset::Row> rows;
    rows.reserve(list.size());
    for (const Value& value : list) {
        rows.push_back({value});
    }
    return {{std::move(name)}, std::move(rows)};
}

template <typename T>
Dataset values(std::string name, const std::vector<T>& list) {
    return values(std::move(name), detail::as_values(list));
}

/// Gives `first`, `first + step` and so on, up to and including `last`.
CLGAUGE_DETAIL_LAZY
Dataset range(std::string name, std::int64_t first, std::int64_t last, std::int64_t step = 1) {
    const long double steps = step == 0 ? -1 : (static_cast<long double>(last) - first) / step;
    if (steps < 0) {
        return Dataset{
            detail::DatasetProblem{"the range of '" + name + "' never gets from its first value to its last"}};
    }
    if (steps >= Dataset::row_limit) {
        return Dataset{detail::too_many_rows()};
    }
    std::vector<Value> list{first};
    for (auto left = static_cast<std::size_t>(steps); left > 0; --left) {
        list.emplace_back(first += step);
    }
    return values(std::move(name), list);
}

/// Pairs each row of `a` with each row of `b`.
CLGAUGE_DETAIL_LAZY
Dataset product(const Dataset& a, const Dataset& b) {
    if (const Dataset* invalid = detail::first_with_problem(a, b)) {
        return *invalid;
    }
    if (a.size() * b.size() > Dataset::row_limit) {
        return Dataset{detail::too_many_rows()};
    }
    std::vector<Dataset::Row> rows;
    for (const Dataset::Row& left : a.rows()) {
        for (const Dataset::Row& right : b.rows()) {
            rows.push_back(detail::joined(left, right));
        }
    }
    return {detail::joined(a.names(), b.names()), std::move(rows)};
}

/// Pairs row i of `a` with row i of `b`.
CLGAUGE_DETAIL_LAZY
Dataset zip(const Dataset& a, const Dataset& b) {
    if (const Dataset* invalid = detail::first_with_problem(a, b)) {
        return *invalid;
    }
    if (a.size() != b.size()) {
        return Dataset{detail::DatasetProblem{"zip needs datasets of one size, and has " + std::to_string(a.size()) +
                                              " and " + std::to_string(b.size()) + " rows"}};
    }
    std::vector<Dataset::Row> rows;
    rows.reserve(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        rows.push_back(detail::joined(a.rows()[i], b.rows()[i]));
    }
    return {detail::joined(a.names(), b.names()), std::move(rows)};
}

/// Gives the rows of `a`, then those of `b`.
CLGAUGE_DETAIL_LAZY
Dataset concat(const Dataset& a, const Dataset& b) {
    if (const Dataset* invalid = detail::first_with_problem(a, b)) {
        return *invalid;
    }
    if (a.names() != b.names()) {
        return Dataset{detail::DatasetProblem{"concat needs datasets with the same parameters in the same order"}};
    }
    return {a.names(), detail::joined(a.rows(), b.rows())};
}

} // namespace clgauge
