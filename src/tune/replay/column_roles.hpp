// Decides which of a sheet's columns is the objective, and which are the parameters.
#pragma once

#include "tune/replay/name_meaning.hpp"
#include "tune/replay/sheet_columns.hpp"

namespace clgauge::detail {

/// Goes by the columns' names, their places, and which of them are needed to tell the rows apart.
class ColumnRoles {
public:
    /// `columns` must outlive it.
    explicit ColumnRoles(const SheetColumns& columns);

    /// It is that of the name, unless the cells speak against it.
    NameKind kind_of(std::size_t column) const { return kinds_[column]; }

    /// Returns the columns that may be the objective. There is just one only if the file leaves no doubt.
    std::vector<std::size_t> candidates() const;

    /// Returns them from left to right.
    std::vector<std::size_t> parameters_beside(std::size_t objective) const;

private:
    NameKind judged_kind(std::size_t column) const;
    std::optional<std::size_t> rival_of_last() const;
    bool tell_rows_apart_without(const std::vector<std::size_t>& left_out) const;

    const std::vector<SheetColumn>& columns_;
    std::size_t last_;
    bool is_of_ktt_;
    std::size_t distinct_rows_ = 0; ///< Files that were joined may have a row twice.
    std::vector<NameKind> kinds_;
};

} // namespace clgauge::detail
