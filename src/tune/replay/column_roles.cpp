#include "tune/replay/column_roles.hpp"

#include "os/strings.hpp"

#include <clgauge/detail/spelling.hpp>

#include <algorithm>
#include <unordered_map>

namespace clgauge::detail {
namespace {

/// Groups the rows that are alike in all columns so far.
class RowGroups {
public:
    explicit RowGroups(std::size_t rows) : groups_(rows) {}

    std::size_t count() const { return count_; }

    /// Returns whether the column set any rows apart.
    bool split_by(const SheetColumn& column) {
        if (count_ == groups_.size()) {
            return false;
        }
        std::unordered_map<std::uint64_t, std::uint32_t> numbers;
        for (std::size_t row = 0; row < groups_.size(); ++row) {
            const std::uint64_t pair = std::uint64_t{groups_[row]} << 32U | column.rows[row];
            groups_[row] = numbers.try_emplace(pair, static_cast<std::uint32_t>(numbers.size())).first->second;
        }
        const bool splits = numbers.size() > count_;
        count_ = numbers.size();
        return splits;
    }

private:
    std::vector<std::uint32_t> groups_;
    std::size_t count_ = 1;
};

/// A parameter's values come again and again, and those of a measurement seldom do.
bool repeats_values(const SheetColumn& column) {
    return column.rows.size() > 1 && 2 * column.distinct_cells.size() <= column.rows.size() + 1;
}

bool looks_measured(const SheetColumn& column) {
    return !repeats_values(column) && 2 * column.long_fractions > column.numbers;
}

bool has_only_powers_of_two(const SheetColumn& column) {
    return column.powers_of_two == column.distinct_cells.size();
}

/// A count of cycles or bytes differs from row to row.
bool looks_counted(const SheetColumn& column) {
    return column.numbers == column.rows.size() && !has_only_powers_of_two(column);
}

bool counts_rows(const SheetColumn& column) {
    const auto first = parse_exactly<std::size_t>(column.distinct_cells.front().text);
    return first && parse_exactly<std::size_t>(column.distinct_cells.back().text) == *first + column.rows.size() - 1;
}

bool is_objective_kind(NameKind kind) {
    return kind == NameKind::time || kind == NameKind::quantity;
}

bool has_columns_of_ktt(const std::vector<SheetColumn>& columns) {
    const auto has = [&](std::string_view start) {
        return std::any_of(columns.begin(), columns.end(),
                           [&](const SheetColumn& column) { return starts_with(lower_case(column.name), start); });
    };
    return has("local size") && (has("kernel name") || has("computation duration"));
}

} // namespace

ColumnRoles::ColumnRoles(const SheetColumns& columns)
    : columns_(columns.all), last_(columns_.size() - 1), is_of_ktt_(has_columns_of_ktt(columns_)) {
    RowGroups groups{columns.lines.size()};
    for (std::size_t column = 0; column <= last_; ++column) {
        groups.split_by(columns_[column]);
        kinds_.push_back(judged_kind(column));
    }
    distinct_rows_ = groups.count();
}

NameKind ColumnRoles::judged_kind(std::size_t column) const {
    const SheetColumn& own = columns_[column];
    const auto& cells = own.distinct_cells;
    switch (const NameKind kind = own.name == "#" ? NameKind::index : kind_of_name(own.name)) {
    case NameKind::label: // Where several kernels were tried, the kernel is a parameter.
        return cells.size() == 1 || is_of_ktt_ ? kind : NameKind::unknown;
    case NameKind::index:
        return cells.size() == own.rows.size() && (column == 0 || counts_rows(own)) ? kind : NameKind::unknown;
    case NameKind::size:
        return is_of_ktt_ ? kind : NameKind::unknown;
    case NameKind::error: // It may also be how far a result is off.
        return own.numbers > own.powers_of_two || own.numbers > 2 ? NameKind::quantity : kind;
    case NameKind::time:
    case NameKind::quantity: {
        // `runtime` may be cuda or opencl, and `MS` and `NS` are the sizes of tiles in matrix kernels.
        const auto is_word = [](const DistinctCell& cell) { return !cell.text.empty() && !means_failure(cell.text); };
        const bool is_choice =
            own.numbers == 0 && repeats_values(own) && std::all_of(cells.begin(), cells.end(), is_word);
        const bool is_tile = (own.name == "MS" || own.name == "NS") && own.long_fractions == 0;
        return (is_choice || is_tile) && column != last_ ? NameKind::unknown : kind;
    }
    default:
        return kind;
    }
}

bool ColumnRoles::tell_rows_apart_without(const std::vector<std::size_t>& left_out) const {
    RowGroups groups{columns_[0].rows.size()};
    for (std::size_t column = 0; column <= last_; ++column) {
        if (kinds_[column] == NameKind::unknown && std::count(left_out.begin(), left_out.end(), column) == 0) {
            groups.split_by(columns_[column]);
        }
    }
    return groups.count() == distinct_rows_;
}

/// Returns a column that looks more like the values than the last does, although neither name says so.
std::optional<std::size_t> ColumnRoles::rival_of_last() const {
    const SheetColumn& last = columns_[last_];
    std::optional<std::size_t> rival;
    for (std::size_t column = 0; column < last_; ++column) {
        const SheetColumn& own = columns_[column];
        const bool is_likelier = (own.numbers > last.numbers && last.numbers == last.distinct_cells.size()) ||
                                 looks_measured(own) ||
                                 (looks_counted(own) && last.numbers > 2 && has_only_powers_of_two(last));
        if (kinds_[column] == NameKind::unknown && is_likelier && (!rival || own.numbers > columns_[*rival].numbers)) {
            rival = column;
        }
    }
    return rival && last.long_fractions == 0 && tell_rows_apart_without({*rival}) ? rival : std::nullopt;
}

std::vector<std::size_t> ColumnRoles::candidates() const {
    const NameKind last = kinds_[last_];
    // Only a time casts doubt on a last column that is named as an objective, and nothing does on KTT's time.
    const bool has_time = std::count(kinds_.begin(), kinds_.end(), NameKind::time) > 0;
    const bool takes_ktt_time = is_of_ktt_ && has_time;
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column <= last_; ++column) {
        const bool may_be_quantity = !takes_ktt_time && (column == last_ || !is_objective_kind(last));
        if (kinds_[column] == NameKind::time || (kinds_[column] == NameKind::quantity && may_be_quantity)) {
            found.push_back(column);
        }
    }
    const bool is_open = !is_of_ktt_ && (last == NameKind::unknown || (last == NameKind::detail && !has_time));
    if (found.empty() && is_open) {
        if (const std::optional<std::size_t> rival = rival_of_last()) {
            found.push_back(*rival);
        }
    }
    if (is_open && (found.empty() || columns_[last_].numbers > 0)) {
        found.push_back(last_);
    }

    // A candidate whose few values come again and again is a parameter, if a likely objective has more values.
    std::size_t most_numbers = 0;
    for (const std::size_t column : found) {
        const bool is_likely = is_objective_kind(kinds_[column]) || looks_measured(columns_[column]);
        most_numbers = std::max(most_numbers, is_likely ? columns_[column].numbers : 0);
    }
    const bool lacks_parameter = found.size() > 1 && !tell_rows_apart_without(found);
    const auto is_parameter = [&](std::size_t column) {
        const SheetColumn& own = columns_[column];
        return repeats_values(own) && own.long_fractions == 0 && own.numbers < most_numbers &&
               (kinds_[column] == NameKind::unknown || lacks_parameter);
    };
    found.erase(std::remove_if(found.begin(), found.end(), is_parameter), found.end());
    return found;
}

std::vector<std::size_t> ColumnRoles::parameters_beside(std::size_t objective) const {
    std::vector<std::size_t> found;
    RowGroups groups{columns_[0].rows.size()};
    for (std::size_t column = 0; column < objective; ++column) {
        if (kinds_[column] == NameKind::unknown) {
            found.push_back(column);
            groups.split_by(columns_[column]);
        }
    }

    // To the right, parameters stand side by side. Such a run is taken whole, if it sets any rows apart.
    const auto may_be_parameter = [&](std::size_t column) {
        const bool needs_one = groups.count() == 1 || (is_of_ktt_ && groups.count() < distinct_rows_);
        return kinds_[column] == NameKind::unknown && !looks_measured(columns_[column]) &&
               (needs_one || !looks_counted(columns_[column]));
    };
    bool takes_any_run = found.empty() || is_of_ktt_;
    for (std::size_t column = objective + 1; column <= last_; ++column) {
        const std::size_t before = found.size();
        bool splits = false;
        for (; column <= last_ && may_be_parameter(column); ++column) {
            found.push_back(column);
            splits = groups.split_by(columns_[column]) || splits;
        }
        found.resize(splits || takes_any_run ? found.size() : before);
        takes_any_run = takes_any_run && found.size() == before;
    }

    // A name may mislead, as `power` does for a limit that was set. Then the rows cannot be told apart without it.
    std::vector<std::size_t> more = found;
    for (std::size_t column = 0; column <= last_ && groups.count() < distinct_rows_; ++column) {
        const NameKind kind = kinds_[column];
        const bool is_only_one = groups.count() == 1 && kind != NameKind::time && column < objective;
        if (column != objective && kind != NameKind::status && kind != NameKind::error &&
            (repeats_values(columns_[column]) || is_only_one) && groups.split_by(columns_[column])) {
            more.push_back(column);
        }
    }
    std::sort(more.begin(), more.end());
    return groups.count() == distinct_rows_ ? more : found;
}

} // namespace clgauge::detail
