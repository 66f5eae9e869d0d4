// Text to cells, as people and spreadsheets save them.
#pragma once

#include "tune/cell_number.hpp"

#include <vector>

namespace clgauge::detail {

struct SheetRow {
    std::size_t line = 0;
    std::vector<std::string> cells; ///< without their quotes and the spaces around them
    bool after_gap = false;         ///< an empty row comes before it
    bool maybe_comment = false;     ///< as `#ff0000,16,1.5`, which may as well be a row

    /// Up to the last cell that is not empty.
    std::size_t width() const;
};

/// Finds the separator and the header, and gives the rows below it that are neither empty nor comments.
class Sheet {
public:
    /// `text` must outlive it. Throws `Error`, naming `path`, if that is no table with a header.
    Sheet(std::string path, std::string_view text);

    char separator() const { return separator_; }
    const SheetRow& header() const { return header_; }

    /// False at the end. Throws `Error` for a quote that is never closed.
    bool next(SheetRow& row);

    /// Throws `Error`. A `line` of 0 stands for the whole file.
    [[noreturn]] void refuse(std::size_t line, const std::string& cause) const;

private:
    void refuse_other_formats() const;
    void find_separator();
    void find_header();
    std::vector<SheetRow> first_rows() const;
    bool next_filled(SheetRow& row);
    void read_row(SheetRow& row);
    std::string read_cell();
    void read_quoted(std::string& cell);
    void end_line();

    std::string path_;
    std::string_view rest_;
    std::size_t line_ = 1;
    char separator_ = ',';
    SheetRow header_;
    const char* fault_ = nullptr; ///< held back, as it may only be the fault of a separator on trial
};

/// Whether a cell is empty, or a word such as `NaN` or `failed`.
bool means_failure(std::string_view cell);

/// A cell in quotes, short and safe to print.
std::string cell_text(const std::string& cell);

} // namespace clgauge::detail
